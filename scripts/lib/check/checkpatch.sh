# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The base's checkpatch.pl.

# shellcheck source=scripts/lib/constants.sh
. "${BASH_SOURCE[0]%/*}/../constants.sh"

# As much of a kernel tree as checkpatch wants. It checks licences only in a git
# tree, and is silent about that.
fill_checkpatch() {
	local tree
	tree=$(find_tree unpatched)
	cd "$1" || exit
	tree_files "$tree" . COPYING CREDITS Kbuild MAINTAINERS Makefile README LICENSES include/linux scripts
	# It would be run for every file, only to ask whether that is marked obsolete.
	rm scripts/get_maintainer.pl
	mkdir Documentation arch drivers fs init ipc kernel lib
	plain_git init -q
	plain_git add LICENSES
	plain_git -c user.name=Linux -c user.email= commit -qm LICENSES
}

# checkpatch_findings OPTION FILE IGNORED
checkpatch_findings() {
	local dir output copy
	dir=$(product checkpatch "$(digest "$(base_commit)" "$(declare -f fill_checkpatch)")" fill_checkpatch)
	cd "$dir" || exit
	# checkpatch hands a file's name to the shell unquoted.
	copy=$(mktemp -d "$tmp/checkpatch.XXXXXX")/file.${2##*.}
	cp "$2" "$copy"
	output=$(PATH=$system_path scripts/checkpatch.pl --strict --no-signoff --codespell \
		--show-types --terse --no-summary --ignore "$3" "$1" "$copy" 2>&1) ||
		output=${output:-checkpatch.pl failed}
	# "nd" is a member of perf's struct metric_expr, and "useable" is in a subject that Fixes: quotes.
	output=$(sed -E "/TYPO_SPELLING: '(nd|useable)'/d" <<<"$output")
	printf '%s' "${output//"$copy"/"${2#"$root"/}"}"
}

# checkpatch_each CHECK OPTION FILE...
checkpatch_each() {
	local base file scope ignored
	base=$(base_commit)
	for file in "${@:3}"; do
		scope=all
		if [[ $2 == --file ]] || grep -q '^+++ b/tools/' "$file"; then
			scope=user
		fi
		ignored=$(awk -v scope="$scope" '$1 == "all" || $1 == scope { printf "%s,", $2 }' \
			"$root/configs/checkpatch.ignore")
		cached_verdict "$1: ${file#"$root"/}" "$base$ignored${file##*/}$(digest_files "$file")" \
			checkpatch_findings "$2" "$file" "$ignored"
	done
}

run_checkpatch() {
	local patches=()
	read_series patches
	checkpatch_each checkpatch --patch "${patches[@]}" "$root"/optional/*.patch
}

run_style() {
	local files
	mapfile -t files < <(find "$root" -path "$root/kunit/tests" -prune -o -name '*.[ch]' -print | sort)
	checkpatch_each style --file "${files[@]}"
}
