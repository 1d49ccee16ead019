# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2034
# Programs and libraries for the guest: the host's own for its architecture,
# Debian's packages for the other.

sysroot_packages=(
	busybox-static bash libtinfo6
	libelf1 libelf-dev libdw1 libdw-dev libtraceevent1 libtraceevent-dev
	zlib1g zlib1g-dev liblzma5 liblzma-dev libbz2-1.0 libzstd1 libzstd-dev
	sqlite3 libsqlite3-0 libreadline8
)

# unpack_packages FOLDER ARG...: unpack there what "apt-get ARG..." downloads for
# the guest's architecture.
unpack_packages() {
	local deb link
	on_debian || die "an $arch guest on this host needs Debian's archive, and this is not Debian"
	logged "downloading Debian's $debian_arch programs and libraries" \
		debian_get "$1/apt" deb "$debian_arch" "$(os_release VERSION_CODENAME)" "${@:2}"
	mkdir -p "$1"/usr/{bin,lib}
	ln -s usr/bin usr/lib "$1"
	for deb in "$1"/apt/*.deb; do
		dpkg-deb --fsys-tarfile "$deb" | tar -x --keep-directory-symlink -C "$1"
	done
	rm -rf "$1/apt" "${1:?}/usr/share"
	while read -r link; do
		ln -sfr "$1$(readlink "$link")" "$link"
	done < <(find "$1" -lname '/*')
}

# Set sysroot, which is empty for the host's architecture, and the compiler
# flags that use it.
select_sysroot() {
	sysroot=
	sysroot_cflags=()
	sysroot_ldflags=()
	if [[ $cross ]]; then
		sysroot=$(product "sysroot-$arch" \
			"$(digest "$(os_release VERSION_CODENAME)" "${sysroot_packages[@]}")" \
			unpack_packages download "${sysroot_packages[@]}")
		sysroot_cflags=(-isystem "$sysroot/usr/include" -isystem "$sysroot/usr/include/$triple")
		sysroot_ldflags=("-L$sysroot/usr/lib/$triple" "-Wl,-rpath-link,$sysroot/usr/lib/$triple")
	fi
}

# guest_cc ARG...: compile for the guest, against the selected tree's uapi headers.
guest_cc() {
	local headers
	headers=$(headers_build)
	select_sysroot
	"${cross}gcc" -O2 -Wall -isystem "$headers/include" \
		"${sysroot_cflags[@]}" "${sysroot_ldflags[@]}" "$@"
}

# copy_library ROOT NAME: copy a shared library, and those it needs, to ROOT/lib.
# One that the toolchain does not know is the user's to add.
copy_library() {
	local path=$sysroot/usr/lib/$triple/$2
	[[ ! -e $1/lib/$2 ]] || return 0
	[[ -f $path && $sysroot ]] || path=$("${cross}gcc" -print-file-name="$2")
	if [[ $path == /* ]]; then
		cp -L "$path" "$1/lib/$2"
		copy_libraries "$1" "$path"
	fi
}

# copy_libraries ROOT PATH...: the same for all that the programs in PATHs need.
copy_libraries() {
	local name
	mkdir -p "$1/lib"
	for name in $(find "${@:2}" -xtype f -exec readelf -dlW {} + 2>/dev/null |
		sed -En 's/.*(Shared library: \[|program interpreter: .*\/)(.*)\]$/\2/p' | sort -u); do
		copy_library "$1" "$name"
	done
}
