# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the checks share: reporting, remembering, and comparing with the base.

# shellcheck source=scripts/lib/constants.sh
. "${BASH_SOURCE[0]%/*}/../constants.sh"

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

# touched TREE PATTERN...: the series' files, but for tools/.
touched() {
	changed_files "$(base_commit)" "$@" ':!tools'
}

# files_in TREE FILE...: those of the FILEs that TREE has.
files_in() {
	(($# == 1)) || store_git -C / ls-tree --name-only "${1##*:}" -- "${@:2}"
}

# new_findings OLD NEW: the "FILE:PLACE: text" lines of the file NEW that OLD
# does not account for. Patches move lines, so places and numbers do not count.
new_findings() {
	awk '{ key = $0; gsub(/[0-9]+/, "", key) }
	     FILENAME == ARGV[1] { old[key]++; next }
	     old[key]-- <= 0' "$1" "$2"
}

# added_findings BEFORE TREE 'FILE...' FUNCTION ARG...: what "FUNCTION TREE ARG... FILE..."
# prints, less what it prints for the commit BEFORE. An error always counts.
added_findings() {
	local files log before
	read -ra files <<<"$3"
	log=$(mktemp "$tmp/findings.XXXXXX")
	"$4" "$2" "${@:5}" "${files[@]}" >"$log"
	mapfile -t files < <(files_in "$1" "${files[@]}")
	if [[ ! -s $log || ${#files[@]} == 0 ]] || grep -q '^error:' "$log"; then
		cat "$log"
	else
		before=$(tree_of_commit "${2%:*}" "$1")
		"$4" "$before" "${@:5}" "${files[@]}" >"$log.before"
		new_findings "$log.before" "$log"
	fi
}
