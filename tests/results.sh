# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# From guests' output to lines of "ok [GUEST] CASE".

# shellcheck source=scripts/lib/constants.sh
. "${BASH_SOURCE[0]%/*}/../scripts/lib/constants.sh"

# report_guest GUEST FILTER COMMAND...: run scripts/boot or scripts/kunit, and give what it
# prints to "FILTER GUEST" and to $tmp/guest.out. A guest that does not end with 0 is a
# failed case.
report_guest() {
	local log=$tmp/guest.out status=0
	"${@:3}" 2>"$log.err" | tee "$log" | "$2" "$1" || status=$?
	((status)) || return 0
	echo "not ok [$1] the guest ended with status $status"
	tail -qn 60 "$log" "$log.err" | sed 's/^/# /'
}

from_kunit() {
	awk -v guest="[$1]" '
		{ sub(/^\[[0-9:]+\] /, "") }
		/^=+ \[[A-Z ]+\] / { depth--; next }
		/^=+ [^=]/ { path[depth + 1] = path[depth + 0] $2 "."; depth++; notes = ""; next }
		/^\[(PASSED|SKIPPED|FAILED|CRASHED)\] / {
			name = guest " " path[depth + 0] substr($0, length($1) + 2)
			if ($1 == "[PASSED]")
				print "ok " name
			else if ($1 == "[SKIPPED]")
				print "ok " name " # SKIP"
			else
				printf "not ok %s\n%s", name, notes
			notes = ""
			next
		}
		{ notes = notes "# " $0 "\n" }'
}

from_selftests() {
	awk -v guest="[$1]" '
		/^program / { program = $2; planned = -1; seen = failed = 0; notes = ""; next }
		/^1\.\.[0-9]+/ { planned = substr($1, 4) + 0; next }
		/^(not )?ok [0-9]+ / {
			seen++
			sub(/ok [0-9]+ /, "ok " guest " " program ": ")
			print
			if (/^not /) { failed++; printf "%s", notes }
			notes = ""
			next
		}
		/^status / && (seen != planned || !seen || ($2 && !failed)) {
			printf "not ok %s %s: %d of %d results, %s\n%s", guest, program, seen, planned, $0, notes
		}
		{ notes = notes "# " $0 "\n" }'
}

# From the lines "CASE [Success]" and "CASE [Failed: why]" of tests/measure.sh and perf test.
from_verdicts() {
	sed -u -e "s/^\(.*\) \[Success\]$/ok [$1] \1/; t" \
		-e "s/^\(.*\) \[\(Failed.*\)\]$/not ok [$1] \1\n# \2/; t" -e 's/^/# /'
}

# kunit_results GUEST ARG...: run scripts/kunit.
kunit_results() {
	report_guest "$1" from_kunit "$root/scripts/kunit" --timeout 900 "${@:2}"
}

# selftest_results GUEST FOLDER 'PROGRAM...' ARG...: run selftests under scripts/boot.
selftest_results() {
	local program adds=() settings=()
	[[ " ${*:4} " != *' --icount '* || ${*:4} == *-unmarked* ]] || settings=(PERF_TEST_EXACT=1)
	for program in $3; do
		adds+=(--add "$2/$program")
	done
	# shellcheck disable=SC2016
	report_guest "$1" from_selftests "$root/scripts/boot" --no-perf --timeout 1200 "${adds[@]}" "${@:4}" -- \
		env "${settings[@]}" sh -c 'for p in *; do echo "program $p"; ./$p 2>&1; echo "status $?"; done'
}

# On a model, which has all that the tests need.
no_skips() {
	sed -E 's/^ok (.*) # SKIP/not ok \1: skipped/'
}

# skips_once FILE: print FILE, where a case that ran in one guest is not counted as
# skipped in the others, and one that ran in none is counted once. kunit.py puts its
# reason for a skip in brackets.
skips_once() {
	awk '{ name = $0; sub(/^[^]]*\] /, "", name); sub(/( \([^(]*\))? # SKIP.*/, "", name) }
	     NR == FNR { if (/^(not )?ok / && !/# SKIP/) ran[name] = 1; next }
	     !(/^ok .*# SKIP/ && ran[name]++)' "$1" "$1"
}
