# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The whole series with another compiler, word size or configuration.

# series_warnings TREE ARCH VARIANT FUNCTION [EXCLUSION...]: a verdict on the touched kernel
# files of ARCH.
series_warnings() {
	local files
	mapfile -t files < <(touched "$1" '*.c' "${@:5}" | for_arch "$2")
	((${#files[@]} == 0)) || cached_verdict "$3: ${#files[@]} files of $2" \
		"$(compile_key "$1" "$2")$3" \
		added_findings "$(base_commit)" "$1" "${files[*]}" "$4" "$2" "$3"
}

# need_setting TREE ARCH VARIANT LINE: the build folder is configured as the check means it to be.
need_setting() {
	grep -qx "$4" "$(build_folder "${@:1:3}")/.config" || die "the configuration for $3 lacks $4"
}

# undefined_symbols TREE ARCH VARIANT FILE...
undefined_symbols() (
	local files=("${@:4}")
	cd "$(build_folder "${@:1:3}")" || exit
	cross "$2" nm -Au "${files[@]/%.c/.o}" || true
)

clang_warnings() {
	kernel_warnings "$@"
	need_setting "${@:1:3}" CONFIG_CC_IS_CLANG=y
}

run_clang() {
	local tree
	need_tools clang
	tree=$(slow_tree)
	series_warnings "$tree" x86_64 clang clang_warnings
	series_warnings "$tree" arm64 clang clang_warnings
	program_warnings clang "$(base_commit)" "$tree" clang
}

# The kernel has no 64-bit division on i386, which only a link would show.
i386_warnings() {
	kernel_warnings "$@"
	need_setting "${@:1:3}" CONFIG_X86_32=y
	undefined_symbols "$@" | sed -En 's/^([^:]*):.* (__u?(div|mod|divmod)di[34])$/error: \1 needs \2/p'
}

run_i386() {
	local tree
	tree=$(slow_tree)
	# The Makefile leaves that file out of a 32-bit kernel.
	series_warnings "$tree" x86_64 i386 i386_warnings ':!arch/x86/kernel/uprobes_emulate.c'
}

# no_perf_findings TREE ARCH VARIANT: those of the series' files that are built without
# perf events, and a user of the stubs.
no_perf_findings() (
	local objects=(kernel/fork.o kernel/trace/trace_{kprobe,syscalls}.o)
	hold_variant "$@"
	need_setting "$@" '# CONFIG_PERF_EVENTS is not set'
	env -C "$(build_folder "$@")" rm -f "${objects[@]}"
	complaints "$3" kmake "$@" "${objects[@]}"
)

# x86 cannot turn perf events off.
run_no_perf() {
	local tree
	tree=$(find_tree patched)
	cached_verdict no-perf "$(compile_key "$tree" arm64)" no_perf_findings "$tree" arm64 no-perf
}

# no_toggle_findings TREE ARCH VARIANT FILE...: what only a link would show is a call of a
# function that is not built.
no_toggle_findings() (
	local files=("${@:4}")
	hold_variant "${@:1:3}"
	need_setting "${@:1:3}" '# CONFIG_PERF_EVENTS_TOGGLE is not set'
	complaints "$3" kmake "${@:1:3}" "${files[@]/%.c/.o}"
	undefined_symbols "$@" | grep -E 'toggle|perf_(follow|gate|frames|calls)_' || true
)

run_no_toggle() {
	local tree files
	tree=$(slow_tree)
	mapfile -t files < <(touched "$tree" '*.c' ':!*/toggle*' ':!*/tests/*' | for_arch x86_64)
	cached_verdict no-toggle "$(compile_key "$tree" x86_64)" \
		no_toggle_findings "$tree" x86_64 no-toggle "${files[@]}"
}

# as_modules TREE: the settings for the series' options that can be modules.
as_modules() {
	store_git -C / diff-tree -p "$(base_commit)" "${1##*:}" -- '*Kconfig*' |
		awk '/^\+config / { name = $2 } /^\+\ttristate "/ { print "CONFIG_" name "=m" }'
}

# modules_findings TREE ARCH VARIANT: suites that must be built in stay off, or they would
# pull the fixtures in with them.
modules_findings() (
	configure "$@" "$(config_lines common "$2"; as_modules "$1")"
	complaints "$3" kmake "$@" vmlinux modules
	grep -qs kunit "$(build_folder "$@")/modules.order" || echo "no suite was built as a module"
)

run_modules() {
	local tree
	tree=$(slow_tree)
	cached_verdict modules "$(compile_key "$tree" x86_64)" modules_findings "$tree" x86_64 modules
}
