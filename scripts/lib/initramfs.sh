# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The guest's files. The kernel unpacks cpio archives one after another, so the
# parts that seldom change are packed once.

# shellcheck source=scripts/lib/userland.sh
. "${BASH_SOURCE[0]%/*}/userland.sh"

# pack FOLDER: write FOLDER as a cpio archive.
pack() (
	cd "$1" && find . -mindepth 1 -print0 | cpio --quiet -0 -o -H newc -R 0:0
)

# fill_rootfs FOLDER ARCH SYSROOT PROGRAM...
fill_rootfs() {
	local dir=$1/root name
	mkdir -p "$dir"/{bin,dev,etc,host,lib,proc,root,sys,tmp,usr}
	ln -s bin "$dir/sbin"
	ln -s lib "$dir/lib64"
	ln -s ../bin ../sbin ../lib ../lib64 "$dir/usr"
	printf '%s\n' root:x:0:0::/root:/bin/bash nobody:x:65534:65534::/tmp:/bin/sh >"$dir/etc/passwd"
	printf '%s\n' root:x:0: nogroup:x:65534: >"$dir/etc/group"
	install "$root/scripts/lib/guest-init" "$dir/init"
	cp -L "${@:4}" "$dir/bin"
	copy_libraries "$2" "$3" "$dir" "$dir/bin"
	# glibc loads libgcc_s itself, to cancel a thread.
	for name in libstdc++.so.6 libgcc_s.so.1; do
		copy_library "$2" "$3" "$dir" "$name"
	done
	pack "$dir" >"$1/cpio"
	rm -rf "$dir"
}

# rootfs_build ARCH: print the path of the archive with the shells, the C and C++
# libraries and /init.
rootfs_build() {
	local programs sysroot dir
	sysroot=$(find_sysroot "$1")
	if [[ $sysroot ]]; then
		programs=("$sysroot"/bin/{busybox,bash})
	else
		programs=("$(command -v busybox)" "$(command -v bash)")
	fi
	dir=$(product "rootfs-$1" \
		"$(digest_files "${programs[@]}" "$(cross "$1" gcc -print-file-name=libc.so.6)" \
			"$root"/scripts/lib/{guest-init,initramfs.sh,userland.sh})" \
		fill_rootfs "$1" "$sysroot" "${programs[@]}")
	echo "$dir/cpio"
}

# shell_words WORD...: print the WORDs so that any sh reads them back unchanged.
shell_words() {
	local word
	for word; do
		printf " '%s'" "${word//\'/\'\\\'\'}"
	done
}
