# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# All of the series' x86_64 tests as programs, so that one guest can run them all.

# shellcheck source=tests/results.sh
. "${BASH_SOURCE[0]%/*}/results.sh"

gathered=$tmp/programs

# gather_programs TREE: fill $gathered with the series' selftests and KUnit suites.
gather_programs() {
	local built name
	built=$(selftests_build "$1" x86_64)
	install -D -t "$gathered" "$root/tests/intel/0-msr"
	for name in $(series_selftests "$built"); do
		cp "$built/$name" "$gathered"
	done
	for name in $(store_git -C / ls-tree --name-only "${1##*:}:kernel/events/tests" |
		sed -n '/pmuv3/d; s/_kunit\.c$//p'); do
		cp "$root/scripts/lib/kunit-module" "$gathered/$name"
	done
}

# add_step NAME COMMANDS: a program whose one case is that COMMANDS succeed. Programs
# run in the order of their names.
add_step() {
	printf '#!/bin/bash -e\n%s\necho 1..1\necho ok 1 done\n' "$2" >"$gathered/$1"
	chmod +x "$gathered/$1"
}

# added_lines TREE: print "FILE:LINE" for each line that the series adds to the kernel,
# tests apart.
added_lines() {
	store_git -C / diff -U0 "$(base_commit)" "${1##*:}" -- '*.[ch]' ':!tools' ':!kernel/events/tests' |
		awk '/^\+\+\+ b\// { file = substr($2, 3); next }
		     /^@@/ { line = substr($3, 2) + 0; next }
		     /^\+/ { print file ":" line++ }'
}
