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

# touched FROM TO PATTERN...: the files that TO adds or changes, but for tools/.
touched() {
	store_git -C / diff-tree -r --name-only --diff-filter=d "$1" "$2" -- "${@:3}" ':!tools'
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
