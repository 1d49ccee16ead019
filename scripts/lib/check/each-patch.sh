# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Each patch builds without the later ones, and adds no warning.

# shellcheck source=scripts/lib/constants.sh
. "${BASH_SOURCE[0]%/*}/../constants.sh"

# frame_users TREE: the files that are built only where an architecture has perf_frame.h.
frame_users() {
	store_git -C / grep -lF '<asm/perf_frame.h>' "${1##*:}" -- 'kernel/events/*.c' | cut -d : -f 2 || true
}

# step_files BEFORE TREE: the .c files that a patch touches. For a header, also the
# series' .c files in its folder, or core.c if it is under include/.
step_files() {
	local header waiting=''
	[[ $(touched "$2" '*/perf_frame.h') ]] || waiting=$(frame_users "$2")
	{
		changed_files "$@" '*.c' ':!tools'
		for header in $(changed_files "$@" '*.h' ':!tools'); do
			[[ $header != include/* ]] || echo kernel/events/core.c
			[[ $header != arch/x86/*/perf_frame.h ]] || frame_users "$2"
			touched "$2" ":(glob)${header%/*}/*.c"
		done
	} | sort -u | grep -vxF "$waiting" || true
}

# step_key TREE ARCH FILE...: all of the series so far that compiling the FILEs reads, so
# that a change to one patch does not undo the results of all later ones.
step_key() {
	local inputs
	mapfile -t inputs < <(touched "$1" ':!*.c' ':!Documentation' ':!MAINTAINERS' ':!*.kunitconfig')
	digest "$(base_commit)" "$(compiler_id "$2")" "$(tree_digest "$1" '' "${@:3}" "${inputs[@]}")" \
		"$(config_lines common "$2" "lint-$2")" \
		"$(digest_files "$root"/scripts/lib/{kernel,check/compile}.sh)"
}

# step_warnings NAME BEFORE TREE: a verdict on the kernel files of each architecture.
step_warnings() {
	local all arch files
	all=$(step_files "$2" "$3")
	for arch in x86_64 arm64; do
		mapfile -t files < <(printf %s "$all" | for_arch "$arch")
		((${#files[@]} == 0)) || cached_verdict "$1: ${#files[@]} files for $arch" \
			"$(step_key "$3" "$arch" "${files[@]}")" \
			added_findings "$2" "$3" "${files[*]}" kernel_warnings "$arch" warnings
	done
}

run_each_patch() {
	local base tip commit tree label
	base=$(base_commit)
	tip=$(series_commit)
	for commit in $(store_git rev-list --reverse "$base..$tip"); do
		tree=$(tree_of_commit checks "$commit")
		label="each-patch: $(store_git log -1 --format=%s "$commit")"
		step_warnings "$label" "$commit^" "$tree"
		program_warnings "$label" "$commit^" "$tree" warnings
	done
}
