# SPDX-License-Identifier: GPL-2.0
# From the lines of tests/results.sh to the table of scripts/report. Exits with 1
# if a case failed, or if none passed.

BEGIN {
	max_failures = 10
	max_notes = 6
}

function count(suite, outcome) {
	if (!(suite in known))
		suites[known[suite] = ++nr_suites] = suite
	counts[suite, outcome]++
	counts["total", outcome]++
}

function row(suite) {
	printf "%-36s %7d %7d %7d\n", suite, counts[suite, "passed"], counts[suite, "failed"],
	       counts[suite, "skipped"]
}

# kunit.py puts the reason in brackets after the name.
function skip_reason(line) {
	if (match(line, /# SKIP +[^ ]/))
		return substr(line, RSTART + RLENGTH - 1)
	if (match(line, / \(.*\) # SKIP/))
		return substr(line, RSTART + 2, RLENGTH - 10)
	return "no reason given"
}

/^(not )?ok \[/ {
	name = substr($0, index($0, "]") + 2)
	kind = substr($0, index($0, "[") + 1)
	sub(/\].*/, "", kind)
	suite = name
	sub(/[.: ].*/, "", suite)
	suite = kind " " (name ~ /^the guest / ? "(the guest)" : suite)

	failing = /^not /
	if (failing) {
		count(suite, "failed")
		failures[++nr_failures] = name
	} else if (/# SKIP/) {
		count(suite, "skipped")
		reason = skip_reason($0)
		if (!skips[reason]++)
			reasons[++nr_reasons] = reason
	} else {
		count(suite, "passed")
	}
	next
}

failing && sub(/^[# \t]+/, "") && NF && !/^(RUN|FAIL) / {
	notes[nr_failures, ++nr_notes[nr_failures]] = $0
}

END {
	printf "\n%-36s %7s %7s %7s\n", "Suite", "passed", "failed", "skipped"
	for (i = 1; i <= nr_suites; i++)
		row(suites[i])
	row("total")

	if (nr_reasons)
		print "\nSkipped:"
	for (i = 1; i <= nr_reasons; i++)
		printf "%4d  %s\n", skips[reasons[i]], reasons[i]

	if (nr_failures)
		print "\nFailed:"
	for (i = 1; i <= nr_failures && i <= max_failures; i++) {
		print "  " failures[i]
		# The last lines are the nearest to the cause.
		for (j = nr_notes[i] > max_notes ? nr_notes[i] - max_notes + 1 : 1; j <= nr_notes[i]; j++)
			print "      " notes[i, j]
	}
	if (nr_failures > max_failures)
		printf "  and %d more\n", nr_failures - max_failures
	exit nr_failures || !counts["total", "passed"]
}
