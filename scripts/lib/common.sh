# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What every command starts with: strict mode, paths, messages, a scratch folder.

set -euo pipefail
shopt -s inherit_errexit nullglob

# A hook or "git rebase --exec" would aim every git call at its own repository.
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE

say() {
	printf '%s: %s\n' "${0##*/}" "$*" >&2
}

die() {
	say "$@"
	exit 1
}

# The comment that opens a command is its --help.
usage() {
	sed -n '3,/^$/s/^# \?//p' "$0"
	exit 0
}

bad_usage() {
	say "$* (see --help)"
	exit 2
}

# need_value "$@": the option $1 must be followed by its value.
need_value() {
	[[ ${2-} ]] || bad_usage "$1 needs a value"
}

# need_space FOLDER MEGABYTES
need_space() {
	local free
	free=$(df -Pm "$1" | awk 'NR == 2 { print $4 }')
	((free >= $2)) || die "the disk of $1 is too full: $2 MiB needed, $free MiB free"
}

# logged WHAT COMMAND...: run a long program. Says WHAT, then that it is still
# at work, and shows the program's output if it fails.
logged() {
	local what=$1 log line start=$SECONDS shown=$SECONDS
	shift
	log=$(mktemp "$tmp/log.XXXXXX")
	say "$what"
	if ! "$@" </dev/null 2>&1 | tee "$log" | while IFS= read -r line; do
		if ((SECONDS - shown >= 30)); then
			shown=$SECONDS
			say "$what: $((SECONDS - start)) s, at ${line##*[ /]}"
		fi
	done; then
		tail -n 60 "$log" >&2
		need_space "$cache" 20
		die "failed while $what"
	fi
	grep -F 'warning:' "$log" >&2 || true
}

# End the children that are still running, so that none outlives an interrupt.
clean_up() {
	local job
	for job in $(jobs -pr); do
		kill "$job" 2>/dev/null || true
	done
	wait
	rm -rf "$tmp"
}

# shellcheck source=scripts/lib/constants.sh
. "${BASH_SOURCE[0]%/*}/constants.sh"
trap clean_up EXIT
trap 'exit 130' INT
trap 'exit 143' TERM HUP

# shellcheck source=scripts/lib/cache.sh
. "$root/scripts/lib/cache.sh"
# shellcheck source=scripts/lib/debian.sh
. "$root/scripts/lib/debian.sh"
# shellcheck source=scripts/lib/tools.sh
. "$root/scripts/lib/tools.sh"
