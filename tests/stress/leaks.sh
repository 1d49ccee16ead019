# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# In the guest: checks for leaks. Boot it with $no_sheaves of lib.sh.

kmemleak=/sys/kernel/debug/kmemleak
slab=/sys/kernel/slab/perf_event

has_kmemleak() {
	[[ -e $kmemleak ]]
}

# A leaked event is still on its PMU's list, so kmemleak cannot see it.
no_event_is_left() {
	local tries count
	for ((tries = 0; tries < 120; tries++)); do
		echo 1 >"$slab/shrink"
		read -r count _ <"$slab/objects"
		((count)) || return 0
		sleep 0.5
	done
	echo "$count events have leaked" >&2
	return 1
}

# kmemleak reports an object that is 5 s old and the same in two scans.
nothing_has_leaked() {
	sleep 5 &
	echo scan >"$kmemleak"
	wait
	echo scan >"$kmemleak"
	! grep '' "$kmemleak" >&2
}
