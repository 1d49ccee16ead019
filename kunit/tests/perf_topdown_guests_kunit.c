// SPDX-License-Identifier: GPL-2.0
/*
 * Plays a hypervisor on the Intel PMU driver. Two guests take turns on the
 * topdown registers of one group. Each has to see its own work and no other,
 * and the host has to count every slot once.
 */
#include <linux/module.h>

#include "intel_fixtures.h"

#define NR_SWITCHES	1000
#define NR_METRICS	4
#define WORK_SLOTS	2550

/* A piece of work takes a real CPU some 0.4 ms, and a switch far less. */
#define HARDWARE_SCALE	2000

/**
 * struct guest - What the hypervisor keeps of a guest
 * @work:	How the guest spends WORK_SLOTS
 * @shares:	The metrics register after any amount of that work
 * @regs:	The guest's registers, while it is switched out
 * @pieces:	Pieces of work that it has done
 * @collected:	Slots that it took out of its registers before it cleared them
 */
struct guest {
	u64			work[NR_METRICS];
	u64			shares;
	struct td_metrics	regs;
	u64			pieces;
	u64			collected;
};

/**
 * struct host - How the hypervisor goes about a switch
 * @stops:	It disables the group first
 * @reads:	It reads the counts, which clears the registers
 * @migrates:	It moves to another CPU now and then
 */
struct host {
	bool	stops;
	bool	reads;
	bool	migrates;
};

static u64 slots_seen(const struct guest *guest)
{
	return guest->collected + guest->regs.slots;
}

static void take_turn(struct kunit *test, struct host host, struct perf_event *slots,
		      struct guest *guest, int pieces, u64 scale)
{
	KUNIT_ASSERT_EQ(test, perf_event_topdown_metrics(slots, &guest->regs), 0);
	perf_event_enable(slots);

	intel_test_spend_slots(guest->work, NR_METRICS, pieces * scale);
	guest->pieces += pieces;

	if (host.stops)
		perf_event_disable(slots);
	KUNIT_ASSERT_EQ(test, perf_event_topdown_read(slots, &guest->regs), 0);
	if (host.reads)
		perf_test_count(slots);
}

static void play(struct kunit *test, struct host host)
{
	struct guest guests[] = {
		{ { 2040, 170, 170, 170 },	0x111111cc },
		{ { 510, 170, 340, 1530 },	0x99221133 },
	};
	int cpus[] = { perf_test_cpu(), perf_test_cpu() };
	bool exact = intel_test_on_model();
	u64 scale = exact ? 1 : HARDWARE_SCALE;
	struct perf_event *slots, *metrics[NR_METRICS];
	u64 total, seen = 0, sum = 0;

	if (host.migrates)
		cpus[1] = perf_test_other_cpu(test);
	for (int i = 0; i < ARRAY_SIZE(cpus); i++)
		KUNIT_ASSERT_GE(test, intel_test_nr_metrics(test, cpus[i]), NR_METRICS);

	slots = perf_test_on_task(test, INTEL_SLOTS_ATTR(.disabled = 1), current);
	for (int i = 0; i < NR_METRICS; i++)
		metrics[i] = perf_test_join(test, INTEL_METRIC_ATTR(i), slots);

	for (int turn = 0; turn <= NR_SWITCHES; turn++) {
		struct guest *guest = &guests[turn % 2];
		int cpu = cpus[turn / 5 % 2];

		/* Each guest comes by both CPUs, and has turns with nothing to do. */
		KUNIT_ASSERT_EQ(test, set_cpus_allowed_ptr(current, cpumask_of(cpu)), 0);
		take_turn(test, host, slots, guest, turn % 3, scale);

		if (exact) {
			KUNIT_ASSERT_EQ(test, slots_seen(guest), guest->pieces * WORK_SLOTS);
			KUNIT_ASSERT_EQ(test, guest->regs.metric,
					guest->regs.slots ? guest->shares : 0);
		}

		/* A guest that runs Linux clears the registers when it reads them. */
		if (turn % 37 == 0) {
			guest->collected += guest->regs.slots;
			guest->regs = (struct td_metrics){};
		}
	}
	perf_event_disable(slots);
	total = perf_test_count(slots);

	for (int i = 0; i < ARRAY_SIZE(guests); i++) {
		u64 spent = guests[i].pieces * WORK_SLOTS * scale;

		KUNIT_EXPECT_GE(test, slots_seen(&guests[i]), spent);
		PERF_EXPECT_NEAR(test, slots_seen(&guests[i]), spent, exact ? 0 : spent / 4);
		seen += slots_seen(&guests[i]);
	}

	/* A group that runs on through a switch counts it, and neither guest does. */
	KUNIT_EXPECT_GE(test, total, seen);
	PERF_EXPECT_NEAR(test, total, seen, exact || host.stops ? 0 : seen / 4);

	for (int i = 0; i < NR_METRICS; i++) {
		u64 count = perf_test_count(metrics[i]);

		if (exact)
			KUNIT_EXPECT_EQ(test, count, guests[0].pieces * guests[0].work[i] +
						     guests[1].pieces * guests[1].work[i]);
		sum += count;
	}
	PERF_EXPECT_NEAR(test, sum, total, exact ? 0 : total / 4);

	kunit_info(test, "%d switches: the guests saw %llu and %llu slots, the host %llu\n",
		   NR_SWITCHES, slots_seen(&guests[0]), slots_seen(&guests[1]), total);
}

static void group_keeps_running(struct kunit *test)
{
	play(test, (struct host){});
}

static void group_stops_for_switches(struct kunit *test)
{
	play(test, (struct host){ .stops = true });
}

static void host_reads_at_switches(struct kunit *test)
{
	play(test, (struct host){ .reads = true });
}

static void host_changes_cpus(struct kunit *test)
{
	play(test, (struct host){ .stops = true, .migrates = true });
}

static struct kunit_case perf_topdown_guests_cases[] = {
	KUNIT_CASE_SLOW(group_keeps_running),
	KUNIT_CASE_SLOW(group_stops_for_switches),
	KUNIT_CASE_SLOW(host_reads_at_switches),
	KUNIT_CASE_SLOW(host_changes_cpus),
	{}
};

static struct kunit_suite perf_topdown_guests_suite = {
	.name		= "perf_topdown_guests",
	.init		= intel_test_init,
	.test_cases	= perf_topdown_guests_cases,
};

kunit_test_suite(perf_topdown_guests_suite);

MODULE_DESCRIPTION("KUnit test that switches the Intel topdown registers between guests");
MODULE_IMPORT_NS("EXPORTED_FOR_KUNIT_TESTING");
MODULE_LICENSE("GPL");
