// SPDX-License-Identifier: GPL-2.0
/*
 * KUnit test for kernel groups on the Intel PMU driver: its counters, its
 * constraints and its NMI.
 */
#include <linux/module.h>

#include <asm/cpu_device_id.h>
#include <asm/cpuid/api.h>

#include "intel_fixtures.h"

/* Only fixed counter 2 can count this. */
#define REF_CYCLES	0x0300
/* Of eight general counters, only the first four can count this. */
#define LOADS		0x81d0
#define LOADS_COUNTERS	4

#define MAX_MEMBERS	16
#define ROUNDS		1000000

static struct perf_event *pinned(struct kunit *test, u64 code)
{
	return perf_test_event(test, INTEL_ATTR(code, .pinned = 1));
}

static struct perf_event *join(struct kunit *test, u64 code, struct perf_event *leader)
{
	return perf_test_join(test, INTEL_ATTR(code), leader);
}

static int nr_general_counters(void)
{
	union cpuid10_eax eax = { .full = cpuid_eax(0xa) };

	return eax.split.num_counters;
}

static void expect_state(struct kunit *test, struct perf_event *event, int state)
{
	KUNIT_EXPECT_EQ(test, event->state, state);
}

/* One copy of the code, so that the reads always add the same instructions. */
static noinline int measure(struct perf_event *leader, unsigned long rounds, u64 *counts)
{
	u64 before[MAX_MEMBERS];
	int nr;

	scoped_guard(irq) {
		nr = perf_event_read_group_local(leader, before, MAX_MEMBERS, NULL, NULL);
		intel_test_loop(rounds);
		nr = min(nr, perf_event_read_group_local(leader, counts, nr, NULL, NULL));
	}

	for (int i = 0; i < nr; i++)
		counts[i] -= before[i];
	return nr;
}

/* The first @nr members of the group count instructions. */
static void expect_counting(struct kunit *test, struct perf_event *leader, int nr)
{
	u64 shorter[MAX_MEMBERS], longer[MAX_MEMBERS];
	/* KCSAN adds instructions at random, and on hardware so does the watchdog. */
	u64 slack = intel_test_on_model() && !IS_ENABLED(CONFIG_KCSAN) ? 0 : ROUNDS / 20;

	KUNIT_ASSERT_GE(test, measure(leader, 1, shorter), nr);
	KUNIT_ASSERT_GE(test, measure(leader, 1 + ROUNDS, longer), nr);

	for (int i = 0; i < nr; i++)
		PERF_EXPECT_NEAR(test, longer[i] - shorter[i], ROUNDS * INTEL_LOOP_INSNS, slack);
}

/* The first two members count the same event, and start and stop together. */
static bool twins_agree(const u64 *counts)
{
	return abs_diff(counts[0], counts[1]) <= (intel_test_on_model() ? 0 : counts[0] / 64 + 64);
}

static void group_fills_the_counters(struct kunit *test)
{
	struct perf_event *event, *leader;
	int nr;

	leader = perf_test_event(test, INTEL_ATTR(INTEL_INSTRUCTIONS, .pinned = 1, .disabled = 1));
	for (nr = 1; nr <= MAX_MEMBERS; nr++) {
		event = perf_test_try_join(test, INTEL_ATTR(INTEL_INSTRUCTIONS), leader);
		if (IS_ERR(event))
			break;
	}
	/* Assert, since a skip would erase a failed expectation. */
	KUNIT_ASSERT_EQ(test, PTR_ERR_OR_ZERO(event), -EINVAL);
	KUNIT_ASSERT_EQ(test, leader->nr_siblings, nr - 1);

	/* With fixed counter 0. The leaf leaves out what only big cores have. */
	KUNIT_ASSERT_GE(test, nr, nr_general_counters() + 1);
	if (intel_test_on_model())
		KUNIT_ASSERT_EQ(test, nr, nr_general_counters() + 1);

	perf_event_enable(leader);
	if (leader->state == PERF_EVENT_STATE_ERROR && !intel_test_on_model())
		kunit_skip(test, "another pinned event has a general counter");

	expect_counting(test, leader, nr);
}

static void fixed_counter_serves_one_member(struct kunit *test)
{
	struct perf_event *leader = pinned(test, INTEL_INSTRUCTIONS);
	struct perf_event *ref = join(test, REF_CYCLES, leader);

	PERF_EXPECT_ERR(test, perf_test_try_join(test, INTEL_ATTR(REF_CYCLES), leader), -EINVAL);

	KUNIT_EXPECT_EQ(test, leader->nr_siblings, 1);
	expect_counting(test, leader, 1);
	KUNIT_EXPECT_GT(test, perf_test_count(ref), 0);
}

static void members_make_way_for_constrained_ones(struct kunit *test)
{
	struct perf_event *leader, *last;
	u64 before;

	if (boot_cpu_data.x86_vfm != INTEL_ICELAKE_X &&
	    boot_cpu_data.x86_vfm != INTEL_SAPPHIRERAPIDS_X)
		kunit_skip(test, "needs an Ice Lake or Sapphire Rapids server");
	if (nr_general_counters() < 2 * LOADS_COUNTERS)
		kunit_skip(test, "needs eight general counters");

	leader = pinned(test, INTEL_INSTRUCTIONS);
	for (int i = 0; i < LOADS_COUNTERS; i++)
		last = join(test, INTEL_INSTRUCTIONS, leader);
	KUNIT_ASSERT_LT(test, last->hw.idx, LOADS_COUNTERS);
	intel_test_loop(ROUNDS);
	before = perf_test_count(last);

	for (int i = 0; i < LOADS_COUNTERS; i++)
		join(test, LOADS, leader);
	PERF_EXPECT_ERR(test, perf_test_try_join(test, INTEL_ATTR(LOADS), leader), -EINVAL);

	KUNIT_EXPECT_GE(test, last->hw.idx, LOADS_COUNTERS);
	KUNIT_EXPECT_GT(test, perf_test_count(last), before);
	expect_counting(test, leader, 1 + LOADS_COUNTERS);
}

static void group_runs_whole_or_not_at_all(struct kunit *test)
{
	struct perf_event *rival = pinned(test, REF_CYCLES);
	struct perf_event *leader;
	u64 counts[2], enabled, running;

	leader = perf_test_event(test, INTEL_ATTR(INTEL_INSTRUCTIONS, .disabled = 1));
	join(test, REF_CYCLES, leader);
	perf_event_enable(leader);
	perf_test_let_time_pass();

	KUNIT_ASSERT_EQ(test, perf_event_read_group_local(leader, counts, 2, &enabled,
							  &running), 2);
	KUNIT_EXPECT_EQ(test, counts[0], 0);
	KUNIT_EXPECT_EQ(test, counts[1], 0);
	KUNIT_EXPECT_GT(test, enabled, 0);
	KUNIT_EXPECT_EQ(test, running, 0);

	perf_test_release(test, rival);
	intel_test_loop_until(READ_ONCE(leader->state) == PERF_EVENT_STATE_ACTIVE);
	expect_counting(test, leader, 1);
}

static bool runs_alone(struct perf_event *leader, struct perf_event *rival)
{
	guard(irq)();
	return leader->state == PERF_EVENT_STATE_ACTIVE &&
	       rival->state == PERF_EVENT_STATE_INACTIVE;
}

static void groups_take_turns_on_a_counter(struct kunit *test)
{
	const int turns = 6;
	struct perf_event *leaders[2];
	u64 counts[3], enabled, running;

	for (int i = 0; i < ARRAY_SIZE(leaders); i++) {
		leaders[i] = perf_test_event(test, INTEL_ATTR(INTEL_INSTRUCTIONS, .disabled = 1));
		join(test, INTEL_INSTRUCTIONS, leaders[i]);
		join(test, REF_CYCLES, leaders[i]);
		perf_event_enable(leaders[i]);
	}

	for (int i = 0; i < turns; i++) {
		bool has_turn;

		intel_test_loop_until(has_turn = runs_alone(leaders[i % 2], leaders[1 - i % 2]));
		KUNIT_ASSERT_TRUE(test, has_turn);
	}

	for (int i = 0; i < ARRAY_SIZE(leaders); i++) {
		perf_event_disable(leaders[i]);
		KUNIT_ASSERT_EQ(test, perf_event_read_group_local(leaders[i], counts, 3, &enabled,
								  &running), 3);
		KUNIT_EXPECT_GT(test, counts[0], 0);
		KUNIT_EXPECT_TRUE(test, twins_agree(counts));
		KUNIT_EXPECT_LT(test, running, enabled);
	}
}

struct pair {
	struct perf_event	*leader;
	struct perf_event	*partner;
	struct perf_event	*bystander;
};

/* The leader, which needs the fixed counter, has to coexist with its partner. */
static struct pair coexisting_pair(struct kunit *test)
{
	struct pair p;

	p.leader = perf_test_event(test, INTEL_ATTR(REF_CYCLES, .pinned = 1, .disabled = 1));
	p.partner = join(test, INTEL_INSTRUCTIONS, p.leader);
	p.bystander = join(test, INTEL_INSTRUCTIONS, p.leader);
	perf_test_coexist(test, p.leader);
	perf_test_coexist(test, p.partner);

	perf_event_enable(p.leader);
	intel_test_loop(ROUNDS);
	return p;
}

static void expect_split(struct kunit *test, struct perf_event *stopped, struct perf_event *rest)
{
	u64 count = perf_test_count(stopped);

	perf_event_enable(stopped);
	expect_state(test, stopped, PERF_EVENT_STATE_ERROR);
	expect_counting(test, rest, 1);
	KUNIT_EXPECT_GT(test, count, 0);
	KUNIT_EXPECT_EQ(test, perf_test_count(stopped), count);

	/* The driver has the counter back. */
	expect_state(test, pinned(test, REF_CYCLES), PERF_EVENT_STATE_ACTIVE);
}

static void split_stops_the_leader(struct kunit *test)
{
	struct pair p = coexisting_pair(test);

	perf_test_release(test, p.partner);
	expect_split(test, p.leader, p.bystander);
}

static void split_stops_the_sibling(struct kunit *test)
{
	struct pair p = coexisting_pair(test);

	perf_test_release(test, p.leader);
	expect_split(test, p.partner, p.bystander);
}

static void losing_a_counter_is_no_split(struct kunit *test)
{
	struct perf_event *rival = pinned(test, REF_CYCLES);
	struct pair p = coexisting_pair(test);
	u64 counts[3];

	KUNIT_EXPECT_EQ(test, perf_event_read_group_local(p.leader, counts, 3, NULL, NULL), -EBUSY);

	perf_test_release(test, rival);
	perf_event_enable(p.leader);
	intel_test_loop(ROUNDS);

	KUNIT_ASSERT_EQ(test, perf_event_read_group_local(p.leader, counts, 3, NULL, NULL), 3);
	KUNIT_EXPECT_GT(test, counts[0], 0);
	KUNIT_EXPECT_GE(test, counts[1], ROUNDS * INTEL_LOOP_INSNS);
}

/* Reads a group that starts with two instruction counters. */
struct nmi_reader {
	struct perf_event	*leader;
	u64			count;
	u64			running;
	int			refusals;
	const char		*fault;
};

static void read_in_nmi(struct perf_event *event, struct perf_sample_data *data,
			struct pt_regs *regs)
{
	struct nmi_reader *reader = event->overflow_handler_context;
	u64 counts[MAX_MEMBERS], enabled, running;
	int nr;

	nr = perf_event_read_group_local(reader->leader, counts, MAX_MEMBERS, &enabled, &running);
	if (nr == -EAGAIN) {
		WRITE_ONCE(reader->refusals, reader->refusals + 1);
		return;
	}

	if (!in_nmi())
		reader->fault = "not called from an NMI";
	else if (nr != 1 + reader->leader->nr_siblings)
		reader->fault = "wrong number of members";
	else if (counts[0] < reader->count)
		reader->fault = "the count went back";
	else if (!twins_agree(counts))
		reader->fault = "two members disagree, although the PMU stands still";
	else if (running > enabled)
		reader->fault = "ran for longer than it was enabled";

	WRITE_ONCE(reader->count, counts[0]);
	reader->running = running;
}

static struct nmi_reader *nmi_reader(struct kunit *test)
{
	struct nmi_reader *reader = kunit_kzalloc(test, sizeof(*reader), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, reader);
	reader->leader = perf_test_event(test, INTEL_ATTR(INTEL_INSTRUCTIONS, .disabled = 1));
	join(test, INTEL_INSTRUCTIONS, reader->leader);
	perf_event_enable(reader->leader);
	return reader;
}

/* The handler reads the counters, and not just what the last read left. */
static void expect_nmi_reads(struct kunit *test, struct nmi_reader *reader)
{
	u64 goal = perf_test_count(reader->leader) + ROUNDS;

	intel_test_loop_until(READ_ONCE(reader->count) >= goal);
	KUNIT_EXPECT_GE(test, READ_ONCE(reader->count), goal);

	perf_event_disable(reader->leader);
	KUNIT_EXPECT_NULL_MSG(test, reader->fault, "%s", reader->fault);
	KUNIT_EXPECT_GT(test, reader->running, 0);
	KUNIT_EXPECT_LE(test, READ_ONCE(reader->count), perf_test_count(reader->leader));
}

static void nmi_reads_another_group(struct kunit *test)
{
	struct nmi_reader *reader = nmi_reader(test);

	intel_test_sampler(test, NULL, read_in_nmi, reader);
	expect_nmi_reads(test, reader);
}

static void nmi_reads_its_own_group(struct kunit *test)
{
	struct nmi_reader *reader = nmi_reader(test);

	intel_test_sampler(test, reader->leader, read_in_nmi, reader);
	expect_nmi_reads(test, reader);
}

/* A nested transaction would also make the driver warn. */
static void nmi_backs_off_from_a_busy_group(struct kunit *test)
{
	struct nmi_reader *reader = nmi_reader(test);
	unsigned long limit = jiffies + 20 * HZ;
	const int refusals = 50;
	u64 counts[MAX_MEMBERS];

	intel_test_sampler(test, NULL, read_in_nmi, reader);

	while (READ_ONCE(reader->refusals) < refusals && time_before(jiffies, limit)) {
		struct perf_event *visitor = join(test, REF_CYCLES, reader->leader);

		for (int i = 0; i < 1000; i++)
			KUNIT_ASSERT_EQ(test, perf_event_read_group_local(reader->leader, counts,
									  3, NULL, NULL), 3);
		perf_test_release(test, visitor);
	}

	KUNIT_EXPECT_GE(test, reader->refusals, refusals);
	expect_nmi_reads(test, reader);
}

static struct kunit_case perf_group_intel_cases[] = {
	KUNIT_CASE(group_fills_the_counters),
	KUNIT_CASE(fixed_counter_serves_one_member),
	KUNIT_CASE(members_make_way_for_constrained_ones),
	KUNIT_CASE(group_runs_whole_or_not_at_all),
	KUNIT_CASE(groups_take_turns_on_a_counter),
	KUNIT_CASE(split_stops_the_leader),
	KUNIT_CASE(split_stops_the_sibling),
	KUNIT_CASE(losing_a_counter_is_no_split),
	KUNIT_CASE(nmi_reads_another_group),
	KUNIT_CASE(nmi_reads_its_own_group),
	KUNIT_CASE(nmi_backs_off_from_a_busy_group),
	{}
};

static struct kunit_suite perf_group_intel_suite = {
	.name		= "perf_group_intel",
	.init		= intel_test_init,
	.test_cases	= perf_group_intel_cases,
};

kunit_test_suite(perf_group_intel_suite);

MODULE_DESCRIPTION("KUnit test for perf event groups on the Intel PMU driver");
MODULE_IMPORT_NS("EXPORTED_FOR_KUNIT_TESTING");
MODULE_LICENSE("GPL");
