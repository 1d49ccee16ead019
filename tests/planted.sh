# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# A series of one faulty patch for the real kernel, for scripts/check to find fault with.

# plant FILE...: make $repo, whose patch is what the caller's plant_faults does
# in a folder with the base's FILEs.
plant() {
	select_tree unpatched
	repo=$tmp/planted
	copy_repository "$repo"
	tree_files "$tmp/files" "$@"
	git init -q "$tmp/files"
	commit "$tmp/files" Base
	(cd "$tmp/files" && plant_faults)
	GIT_AUTHOR_DATE='@1000000000 +0000' commit "$tmp/files" 'toy: Plant faults'
	git init -q "$repo"
	"$repo/scripts/export" --base HEAD^ "$tmp/files" 2>/dev/null
	truncate -s 0 "$repo"/configs/series*.config
}

# finds TEXT CHECK
finds() {
	exits 1 "$repo/scripts/check" "$2"
	has out "not ok $2"
	has out "$1"
}
