# SPDX-License-Identifier: GPL-2.0
# Turn the lines "ROW WHAT FIGURE" of the benchmark into Markdown tables.

{ figures[$1, $2] = $3 }

function get(row, what) {
	if (!((row, what) in figures)) {
		print "no figure for " row " " what >"/dev/stderr"
		exit 1
	}
	return figures[row, what]
}

function cost(row) { return get(row, "cost") }
function added(probe, method, n) { return get(probe "/" method "/" n, "added") }
function above_floor(probe, method, n) { return added(probe, method, n) - added(probe, "floor", 0) }
function whole(x) { return sprintf("%d", x < 0 ? x - 0.5 : x + 0.5) }
function abs(x) { return x < 0 ? -x : x }

function both(probe, method, what) {
	return whole(get(probe "/" method "/1", what)) " | " whole(get(probe "/" method "/4", what))
}

function pass_rows(probe,    i) {
	printf "| %s | empty BPF pair (the floor) | %s | | | | | |\n", probe, whole(added(probe, "floor", 0))
	printf "| | the same, attached to one task | %s | | | | | |\n", whole(added(probe, "task-floor", 0))
	printf "| | probes counting themselves | %s | | | | | |\n", whole(added(probe, "probes", 0))
	for (i = 1; i in methods; i++)
		printf "| | %s | %s | %s | %s |\n", labels[i], both(probe, methods[i], "added"),
			both(probe, methods[i], "error"), both(probe, methods[i], "user-error")
}

function goal(measure, measured, wanted, met) {
	printf "| %s | %s | %s | %s |\n", measure, measured, wanted, met ? "met" : "**missed**"
}

function ratio_goal(measure, ours, theirs, most) {
	goal(measure, sprintf("%s / %s = %.2f", whole(ours), whole(theirs), ours / theirs),
		"at most " most, ours <= most * theirs)
}

function overhead_goal(measure, row,    with, without) {
	with = cost("plain/" row)
	without = cost("unpatched/" row)
	goal(measure ", against unpatched", sprintf("%s / %s: %+.2f%%", whole(with), whole(without),
		100 * (with / without - 1)), "at most +0.5%", with <= 1.005 * without)
}

function edge_goals(    i, n, one, many) {
	for (i = 1; i in probes; i++)
		for (n = 1; n <= 4; n += 3)
			ratio_goal("Above the floor, against the BPF pair: " probes[i] ", " counters[n],
				above_floor(probes[i], "toggle", n), above_floor(probes[i], "bpf", n), 0.5)
	for (n = 1; n <= 4; n += 3)
		ratio_goal("All added, against `ioctl`: syscall, " counters[n],
			added("syscall", "toggle", n), added("syscall", "ioctl", n), 0.3)
	for (i = 1; i in probes; i++) {
		one = added(probes[i], "software", 1)
		many = added(probes[i], "software", 100)
		goal("100 software targets against 1: " probes[i], whole(many) " / " whole(one),
			"the same", abs(many - one) < 0.5)
	}
	one = get("uprobe/toggle/1", "user-error")
	many = get("uprobe/toggle/4", "user-error")
	goal("Error of a `:u` count on uprobes", whole(one), "constant, at most 2",
		one == many && abs(one) <= 2)
}

function system_goals(    growth) {
	overhead_goal("Context switch", "switch")
	overhead_goal("Context switch with 4 plain events", "switch-counted")
	overhead_goal("Fork", "fork")
	overhead_goal("Fork with 4 plain events", "fork-counted")
	overhead_goal("Page fault", "fault")
	overhead_goal("Page fault with 4 plain events", "fault-counted")
	overhead_goal("`perf stat true`", "perf-stat")
	ratio_goal("Fork with 1,000 gated events against 100",
		cost("gated/fork-targets/1000"), cost("gated/fork-targets/100"), 11)
	ratio_goal("Fork with 1,000 gates against 100",
		cost("gated/fork-gates/1000"), cost("gated/fork-gates/100"), 11)
	growth = cost("plain/event-size") - cost("unpatched/event-size")
	goal("Growth of `struct perf_event`", growth " bytes", "at most 64", growth <= 64)
	printf "| Context switch between threads with a gate, against the same 4 events without | %s / %s | none | |\n",
		whole(cost("gated/switch")), whole(cost("plain/switch-counted"))
}

END {
	split("uprobe kprobe syscall", probes)
	split("toggle bpf kfunc ioctl read", methods)
	split("**toggling**,BPF pair,BPF pair with the group kfunc,`ioctl`,`read()`", labels, ",")
	counters[1] = "1 counter"
	counters[4] = "4 counters"

	print "Guest instructions for one pass, with 1 and with 4 counters. They are not cycles.\n"
	print "| Edges | Method | Added, 1 | Added, 4 | Error, 1 | Error, 4 | `:u` error, 1 | `:u` error, 4 |"
	print "|---|---|--:|--:|--:|--:|--:|--:|"
	for (p = 1; p in probes; p++)
		pass_rows(probes[p])

	print "\n| Measure | Measured | Goal | |"
	print "|---|---|---|---|"
	edge_goals()
	system_goals()
}
