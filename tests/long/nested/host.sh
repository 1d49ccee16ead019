# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What an emulated machine needs to be a host for scripts/boot with KVM.

# shellcheck source=tests/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../lib.sh"

host_packages=(python3 coreutils cpio findutils grep mawk sed util-linux)
host_programs=(python3 cp du fold realpath stat tail timeout
	cpio find grep mawk sed setpriv)
# Each fork and exit is slow two machines deep, and these repeat their work at random.
left_out='toggle_fuzz toggle_races toggle_sequences'

# compile_python FOLDER: here it takes seconds, and under emulation minutes.
compile_python() {
	PATH=$system_path python3 -m compileall -q --invalidation-mode unchecked-hash "$1"
}

# fill_host_tools FOLDER ARCH QEMU-PACKAGE: the programs that the commands need in place
# of busybox's, with their libraries.
fill_host_tools() {
	local program sysroot=$1/debian
	unpack_packages "$sysroot" "$2" -o "APT::Architectures=$(debian_arch "$2")" \
		-o "Dir::Cache::archives=$sysroot/apt" -y --no-install-recommends --download-only \
		install "${host_packages[@]}" "$3"
	mkdir "$1"/{bin,lib}
	for program in "${host_programs[@]}" "qemu-system-$(machine_name "$2")"; do
		cp -L "$sysroot/bin/$program" "$1/bin/${program/mawk/awk}"
	done
	cp -R "$sysroot"/lib/python3.* "$1/lib"
	copy_libraries "$2" "$sysroot" "$1" "$1/bin"
	rm -rf "$sysroot" "$1"/lib/python3.*/config-*
	find "$1" -type l -delete
	compile_python "$1/lib"
}

# equip_host ARCH QEMU-PACKAGE: gather in $tmp/host what the emulated host gets.
equip_host() {
	local built=$tmp/host/built tree dir program
	tree=$(find_tree patched)
	mkdir -p "$built/selftests"
	dir=$(kernel_build "$tree" "$1" default)
	ln -s "$dir" "$built/kernel"
	dir=$(rootfs_build "$1")
	ln -s "$dir" "$built/rootfs"
	dir=$(selftests_build "$tree" "$1")
	for program in $(series_selftests "$dir"); do
		[[ " $left_out " == *" $program "* ]] || ln -s "$dir/$program" "$built/selftests"
	done
	tree_files "$tree" "$built/linux" tools/testing/kunit
	compile_python "$built/linux"

	dir=$(product "kvm-host-tools-$1" "$(digest "$(os_release VERSION_CODENAME)" "${host_packages[@]}" \
		"${host_programs[@]}" "$(declare -f fill_host_tools)")" fill_host_tools "$@")
	ln -s "$dir" "$tmp/host/tools"

	copy_repository "$tmp/host/repo" kunit tests patches series
	cat "$root/tests/long/nested/prebuilt.sh" >>"$tmp/host/repo/scripts/lib/guest.sh"
}

# passed CASE...: each of these beginnings of a name has a case that ran and passed.
passed() {
	local name
	grep -v '# SKIP' cases >ran
	for name; do
		has ran "] $name"
	done
}
