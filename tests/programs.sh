# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2034
# All of the series' x86_64 tests as programs, so that one guest can run them all.

# shellcheck source=tests/results.sh
. "$root/tests/results.sh"

gathered=$tmp/programs

# Fill $gathered, and set "names" to the selftests and KUnit suites there.
gather_programs() {
	local built suite
	select_tree patched
	select_arch x86_64
	built=$(selftests_build)
	cp -R "$built" "$gathered"
	cp "$root/tests/intel/0-msr" "$gathered"
	names="0-msr $(series_selftests "$built")"
	for suite in $(store_git -C / ls-tree --name-only "$tree_id:kernel/events/tests" |
		sed -n '/pmuv3/d; s/_kunit\.c$//p'); do
		cp "$root/scripts/lib/kunit-module" "$gathered/$suite"
		names+=" $suite"
	done
}

# add_step NAME COMMANDS: a program whose one case is that COMMANDS succeed. Programs
# run in the order of their names.
add_step() {
	printf '#!/bin/bash -e\n%s\necho 1..1\necho ok 1 done\n' "$2" >"$gathered/$1"
	chmod +x "$gathered/$1"
}
