# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the stages of scripts/test share.

# shellcheck source=scripts/lib/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../scripts/lib/common.sh"
# shellcheck source=scripts/lib/guest.sh
. "$root/scripts/lib/guest.sh"

stage=$(basename "$0" .test)

# try NAME COMMAND...: one case, in an empty folder. It fails at the first command
# that does.
try() {
	local dir
	dir=$(mktemp -d "$tmp/case.XXXXXX")
	(
		set -E
		trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
		cd "$dir"
		"${@:2}"
	) &>"$dir.log" &
	if wait $!; then
		echo "ok $stage: $1"
	else
		echo "not ok $stage: $1"
		tail -n 60 "$dir.log" | sed 's/^/# /'
	fi
	rm -rf "$dir"
}

# Run each function named case_*.
run_cases() {
	local function name
	for function in $(compgen -A function case_); do
		name=${function#case_}
		try "${name//_/ }" "$function"
	done
}

# same ACTUAL EXPECTED
same() {
	[[ $1 == "$2" ]] || die "got '$1', expected '$2'"
}

# has FILE TEXT
has() {
	grep -aqF -- "$2" "$1" || die "no '$2' in $1:"$'\n'"$(tail -n 30 "$1")"
}

# lacks FILE TEXT
lacks() {
	! grep -aF -- "$2" "$1" || die "'$2' in $1"
}

# exits STATUS COMMAND...: the output goes to the files "out" and "err".
exits() {
	local status=0
	"${@:2}" >out 2>err || status=$?
	((status == $1)) || die "status $status, expected $1:"$'\n'"$(tail -n 30 out err)"
}

# refuses TEXT COMMAND...: it fails, and says TEXT.
refuses() {
	! "${@:2}" >out 2>err || die "did not fail: ${*:2}"
	has err "$1"
}

# copy_repository FOLDER [PATH...]: the commands and their configuration, and PATHs.
copy_repository() {
	mkdir -p "$1"
	(cd "$root" && cp -R .shellcheckrc scripts configs "${@:2}" "$1")
}

# prebuild ARCH CONFIG SOURCE: build outside a case, where progress shows.
prebuild() {
	local tree
	tree=$(find_tree "$3")
	kernel_build "$tree" "$1" "$2" >/dev/null
}
