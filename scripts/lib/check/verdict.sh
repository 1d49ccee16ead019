# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# What the checks share: reporting, remembering, and comparing with the base.

failures=$tmp/failures

# verdict NAME FINDINGS
verdict() {
	if [[ -z $2 ]]; then
		echo "ok $1"
	else
		echo "not ok $1" | tee -a "$failures"
		printf '%s\n' "# ${2//$'\n'/$'\n'# }"
	fi
}

fill_findings() {
	"${@:2}" >"$1/findings"
}

# cached_verdict NAME KEY FUNCTION [ARG...]: FUNCTION prints the findings. KEY
# stands for all that they depend on, but for the checks' own code.
cached_verdict() {
	local dir
	dir=$(product check "$(digest "$2" "$3" "$(digest_files "${BASH_SOURCE[@]:0:2}")")" \
		fill_findings "${@:3}")
	verdict "$1" "$(<"$dir/findings")"
}

# changed_since BEFORE PATTERN...: the files that the selected tree adds or changes.
changed_since() {
	store_git -C / diff-tree -r --name-only --diff-filter=d "$1" "$tree_id" -- "${@:2}"
}

# touched PATTERN...: the series' files in the selected tree, but for tools/.
touched() {
	changed_since "$base" "$@" ':!tools'
}

# in_base FILE...: those of the FILEs that the base has.
in_base() {
	(($# == 0)) || store_git -C / ls-tree --name-only "$base" -- "$@"
}

# new_findings OLD NEW: the "FILE:PLACE: text" lines of the file NEW that OLD
# does not account for. Patches move lines, so places and numbers do not count.
new_findings() {
	awk '{ key = $0; gsub(/[0-9]+/, "", key) }
	     FILENAME == ARGV[1] { old[key]++; next }
	     old[key]-- <= 0' "$1" "$2"
}

# added_findings BEFORE FUNCTION FILE...: what "FUNCTION FILE..." prints for the
# selected tree, less what it prints for the tree BEFORE. An error always counts.
added_findings() {
	local files log
	log=$(mktemp "$tmp/findings.XXXXXX")
	"${@:2}" >"$log"
	mapfile -t files < <(store_git -C / ls-tree --name-only "$1" -- "${@:3}")
	if [[ ! -s $log || ${#files[@]} == 0 ]] || grep -q '^error:' "$log"; then
		cat "$log"
	else
		tree_id=$1 "$2" "${files[@]}" >"$log.before"
		new_findings "$log.before" "$log"
	fi
}
