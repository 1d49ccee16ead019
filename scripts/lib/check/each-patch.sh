# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2034
# Each patch builds without the later ones, and adds no warning.

# step_files BEFORE: the .c files that a patch touches. For a header, also the
# series' .c files in its folder, or core.c if it is under include/.
step_files() {
	local header
	{
		changed_since "$1" '*.c' ':!tools'
		for header in $(changed_since "$1" '*.h' ':!tools'); do
			[[ $header != include/* ]] || echo kernel/events/core.c
			touched ":(glob)${header%/*}/*.c"
		done
	} | sort -u
}

# step_key FILE...: all of the series so far that compiling the FILEs reads, so that
# a change to one patch does not undo the results of all later ones.
step_key() {
	local inputs
	mapfile -t inputs < <(touched ':!*.c' ':!Documentation' ':!MAINTAINERS' ':!*.kunitconfig')
	digest "$base" "$(compiler_id)" "$(tree_digest '' "$@" "${inputs[@]}")" \
		"$(config_lines common "$arch" "lint-$arch")" \
		"$(digest_files "$root"/scripts/lib/{kernel,check/compile}.sh)"
}

run_each_patch() {
	local tip commit before label name files
	select_slow_tree
	tip=$(series_commit)
	for commit in $(store_git rev-list --reverse "$base..$tip"); do
		tree_id=$(store_git rev-parse "$commit^{tree}")
		before=$(store_git rev-parse "$commit^^{tree}")
		label="each-patch: $(store_git log -1 --format=%s "$commit")"
		for name in x86_64 arm64; do
			select_arch "$name"
			mapfile -t files < <(step_files "$before" | for_arch)
			((${#files[@]} == 0)) || cached_verdict "$label: ${#files[@]} files for $arch" \
				"$(step_key "${files[@]}")" added_findings "$before" kernel_warnings "${files[@]}"
		done
		program_warnings "$label" "$before"
	done
}
