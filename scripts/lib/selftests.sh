# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A tree's perf_events selftests, for the guest.

selftests=tools/testing/selftests/perf_events

# fill_selftests FOLDER TREE ARCH
fill_selftests() {
	local headers
	headers=$(headers_build "$2" "$3")
	hold_tree "$2"
	logged "building the ${2%:*} selftests ($3)" \
		slot_make "$2" "$3" "$selftests" OUTPUT="$1" KHDR_INCLUDES="-isystem $headers/include"
}

# selftests_build TREE ARCH: print a folder with the programs.
selftests_build() {
	local compiler
	compiler=$(compiler_id "$2")
	product "selftests-$2" \
		"$(digest "$compiler" "$(tree_digest "$1" '' "$selftests" include/uapi tools/include)")" \
		fill_selftests "$@"
}

# series_selftests FOLDER: print the names of the programs there that the base lacks.
series_selftests() {
	local program in_base
	in_base=$(store_git -C / ls-tree --name-only "$(base_commit):$selftests")
	for program in "$1"/*; do
		grep -qxF "${program##*/}.c" <<<"$in_base" || echo "${program##*/}"
	done
}
