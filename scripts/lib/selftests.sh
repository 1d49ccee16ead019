# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# The selected tree's perf_events selftests, for the guest.

selftests=tools/testing/selftests/perf_events

fill_selftests() {
	local headers
	headers=$(headers_build)
	hold_tree
	logged "building the $tree_kind selftests ($arch)" \
		slot_make -C "$slot/linux/$selftests" OUTPUT="$1" KHDR_INCLUDES="-isystem $headers/include"
}

# Print a folder with the programs.
selftests_build() {
	local compiler
	compiler=$(compiler_id)
	product "selftests-$arch" \
		"$(digest "$compiler" "$(tree_digest '' "$selftests" include/uapi tools/include)")" \
		fill_selftests
}

# series_selftests FOLDER: print the names of the programs there that the base lacks.
series_selftests() {
	local program in_base
	in_base=$(store_git -C / ls-tree --name-only "$base:$selftests")
	for program in "$1"/*; do
		grep -qxF "${program##*/}.c" <<<"$in_base" || echo "${program##*/}"
	done
}
