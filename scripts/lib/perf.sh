# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A tree's perf tool, for the guest.

# Vendor event lists, libelf, libdw, liblzma, libtraceevent and C++ demangling, whatever
# else the host has.
perf_options=(
	prefix=/usr PYTHON=python3 NO_LIBPYTHON=1 NO_LIBBPF=1 NO_LIBLLVM=1 NO_SLANG=1
	NO_LIBNUMA=1 NO_JVMTI=1 NO_RUST=1 NO_SDT=1 NO_CAPSTONE=1 NO_LIBZSTD=1
	NO_LIBPFM4=1 NO_BABELTRACE2=1 NO_LIBDEBUGINFOD=1 NO_SHELLCHECK=1
	NO_PERF_READ_VDSO32=1 NO_PERF_READ_VDSOX32=1 BUILD_BPF_SKEL=0 WERROR=0
)

# fill_perf FOLDER TREE ARCH
fill_perf() {
	local out sysroot debug=()
	out=$(build_folder "$2" "$3" perf)
	# Optimizing takes most of the build's time, and the base's perf is only compared with.
	[[ $2 != unpatched:* ]] || debug=(DEBUG=1)
	need_tools "$(compiler_tools "$3")" perf
	sysroot=$(find_sysroot "$3")
	hold_folder "$2" "$3" perf
	if [[ $sysroot ]]; then
		PKG_CONFIG_LIBDIR=$sysroot/usr/lib/$(triple "$3")/pkgconfig
		export PKG_CONFIG_LIBDIR PKG_CONFIG_SYSROOT_DIR=$sysroot
	fi
	logged "building the ${2%:*} perf ($3)" \
		slot_make "$2" "$3" tools/perf -f Makefile.perf O="$out" "${perf_options[@]}" \
		"${debug[@]}" CXX="ccache $(cross_prefix "$3")g++" PKG_CONFIG=pkg-config \
		LDFLAGS="$(sysroot_ldflags "$3" "$sysroot")" \
		EXTRA_CFLAGS="-g0 $(sysroot_cflags "$3" "$sysroot")" "$out/perf"
	cp "$out/perf" "$1"
}

# perf_key TREE ARCH
perf_key() {
	digest "$(compiler_id "$2")" "$(base_commit)" "$(digest_files "${BASH_SOURCE[0]}")" \
		"$(tree_digest "$1" tools/testing tools/)"
}

# perf_build TREE ARCH: print a folder with the program "perf".
perf_build() {
	product "perf-$2" "$(perf_key "$@")" fill_perf "$@"
}

# fill_perf_archive FOLDER TREE ARCH NAME
fill_perf_archive() {
	local dir=$1/root built sysroot
	built=$(perf_build "$2" "$3")
	sysroot=$(find_sysroot "$3")
	install -D "$built/perf" "$dir/bin/$4"
	copy_libraries "$3" "$sysroot" "$dir" "$dir/bin"
	if [[ $4 == perf ]]; then
		tree_files "$2" "$1" tools/perf/tests/shell
		mkdir -p "$dir/usr/libexec/perf-core/tests"
		mv "$1/tools/perf/tests/shell" "$dir/usr/libexec/perf-core/tests"
	fi
	pack "$dir" >"$1/cpio"
	rm -rf "$dir" "$1/tools"
}

# perf_archive TREE ARCH NAME: print the path of an archive that has perf as /bin/NAME.
perf_archive() {
	local dir
	dir=$(product "$3-archive-$2" "$(perf_key "$1" "$2")" fill_perf_archive "$@")
	echo "$dir/cpio"
}
