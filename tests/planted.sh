# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A series of one faulty patch for the real kernel, for scripts/check to find fault with.

# shellcheck source=scripts/lib/constants.sh
. "${BASH_SOURCE[0]%/*}/../scripts/lib/constants.sh"

# plant FILE...: make $tmp/planted, whose patch is what the caller's plant_faults does
# in a folder with the base's FILEs.
plant() {
	local repo=$tmp/planted
	copy_repository "$repo"
	tree_files "$(base_commit)" "$tmp/files" "$@"
	git init -q "$tmp/files"
	commit "$tmp/files" Base
	(cd "$tmp/files" && plant_faults)
	GIT_AUTHOR_DATE='@1000000000 +0000' commit "$tmp/files" 'toy: Plant faults'
	git init -q "$repo"
	"$repo/scripts/export" --base HEAD^ "$tmp/files" 2>/dev/null
	truncate -s 0 "$repo"/configs/series*.config
}

# finds TEXT CHECK [REPOSITORY]
finds() {
	exits 1 "${3-$tmp/planted}/scripts/check" "$2"
	has out "not ok $2"
	has out "$1"
}
