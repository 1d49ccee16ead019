# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# From guests' output to lines of "ok [GUEST] CASE".

# guest_status GUEST STATUS FILE...: a guest that did not end with 0 is a failed case,
# which shows the end of the FILEs.
guest_status() {
	(($2)) || return 0
	echo "not ok [$1] the guest ended with status $2"
	tail -qn 60 "${@:3}" | sed 's/^/# /'
}

# kunit_results GUEST ARG...: run scripts/kunit.
kunit_results() {
	local log=$tmp/kunit.out status=0
	"$root/scripts/kunit" --timeout 900 "${@:2}" >"$log" 2>"$log.err" || status=$?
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
		{ notes = notes "# " $0 "\n" }' "$log"
	guest_status "$1" $status "$log" "$log.err"
}

# selftest_results GUEST FOLDER 'PROGRAM...' ARG...: run selftests under scripts/boot.
selftest_results() {
	local log=$tmp/selftests.out status=0 program adds=() exact=''
	[[ " ${*:4} " != *' --icount '* || ${*:4} == *-unmarked* ]] || exact=PERF_TEST_EXACT=1
	for program in $3; do
		adds+=(--add "$2/$program")
	done
	# shellcheck disable=SC2016
	"$root/scripts/boot" --no-perf --timeout 1200 "${adds[@]}" "${@:4}" -- \
		env $exact sh -c 'for p in *; do echo "program $p"; ./$p 2>&1; echo "status $?"; done' \
		>"$log" 2>"$log.err" || status=$?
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
		{ notes = notes "# " $0 "\n" }' "$log"
	guest_status "$1" $status "$log" "$log.err"
}

# skips_once FILE: print FILE, where a case that ran in one guest is not counted as
# skipped in the others, and one that ran in none is counted once. kunit.py puts its
# reason for a skip in brackets.
skips_once() {
	awk '{ name = $0; sub(/^[^]]*\] /, "", name); sub(/( \([^(]*\))? # SKIP.*/, "", name) }
	     NR == FNR { if (/^(not )?ok / && !/# SKIP/) ran[name] = 1; next }
	     !(/^ok .*# SKIP/ && ran[name]++)' "$1" "$1"
}
