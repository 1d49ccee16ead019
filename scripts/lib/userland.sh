# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Programs and libraries for the guest: the host's own for its architecture,
# Debian's packages for the other.

# shellcheck source=scripts/lib/constants.sh
. "${BASH_SOURCE[0]%/*}/constants.sh"

sysroot_packages=(
	busybox-static bash libtinfo6
	libelf1 libelf-dev libdw1 libdw-dev libtraceevent1 libtraceevent-dev
	zlib1g zlib1g-dev liblzma5 liblzma-dev libbz2-1.0 libzstd1 libzstd-dev
	sqlite3 libsqlite3-0 libreadline8
)

# unpack_packages FOLDER ARCH ARG...: unpack there what "apt-get ARG..." downloads. apt
# must not see what is installed, which may be another suite's.
unpack_packages() {
	local deb link
	on_debian || die "an $2 guest on this host needs Debian's archive, and this is not Debian"
	logged "downloading Debian's $2 programs and libraries" debian_get "$1/apt" deb \
		"$(debian_arch "$2")" "$(os_release VERSION_CODENAME)" -o Dir::State::status=/dev/null "${@:3}"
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

# packages_build NAME ARCH PACKAGE...: print a folder with those packages unpacked.
packages_build() {
	product "$1-$2" "$(digest "$(os_release VERSION_CODENAME)" "${@:3}")" \
		unpack_packages "$2" download "${@:3}"
}

# find_sysroot ARCH: print the folder with the guest's libraries; nothing for the host's own.
find_sysroot() {
	! is_foreign "$1" || packages_build sysroot "$1" "${sysroot_packages[@]}"
}

# sysroot_cflags ARCH SYSROOT
sysroot_cflags() {
	[[ -z $2 ]] || echo "-isystem $2/usr/include -isystem $2/usr/include/$(triple "$1")"
}

# sysroot_ldflags ARCH SYSROOT
sysroot_ldflags() {
	[[ -z $2 ]] || echo "-L$2/usr/lib/$(triple "$1") -Wl,-rpath-link,$2/usr/lib/$(triple "$1")"
}

# guest_cc TREE ARCH ARG...: compile for the guest, against the tree's uapi headers.
guest_cc() {
	local headers sysroot flags
	headers=$(headers_build "$1" "$2")
	sysroot=$(find_sysroot "$2")
	read -ra flags <<<"$(sysroot_cflags "$2" "$sysroot") $(sysroot_ldflags "$2" "$sysroot")"
	cross "$2" gcc -O2 -Wall -isystem "$headers/include" "${flags[@]}" "${@:3}"
}

# copy_library ARCH SYSROOT ROOT NAME: copy a shared library, and those it needs, to
# ROOT/lib. One that the toolchain does not know is the user's to add.
copy_library() {
	local path
	[[ ! -e $3/lib/$4 ]] || return 0
	path=$2/usr/lib/$(triple "$1")/$4
	[[ -f $path && $2 ]] || path=$(cross "$1" gcc -print-file-name="$4")
	if [[ $path == /* ]]; then
		cp -L "$path" "$3/lib/$4"
		copy_libraries "${@:1:3}" "$path"
	fi
}

# copy_libraries ARCH SYSROOT ROOT PATH...: the same for all that the programs in PATHs need.
copy_libraries() {
	local name
	mkdir -p "$3/lib"
	for name in $(find "${@:4}" -xtype f -exec readelf -dlW {} + 2>/dev/null |
		sed -En 's/.*(Shared library: \[|program interpreter: .*\/)(.*)\]$/\2/p' | sort -u); do
		copy_library "${@:1:3}" "$name"
	done
}
