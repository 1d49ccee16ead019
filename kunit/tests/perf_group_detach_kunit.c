// SPDX-License-Identifier: GPL-2.0
/*
 * KUnit test for what becomes of a group when a member leaves it, with and
 * without PERF_EV_CAP_SIBLING and PERF_EV_CAP_COEXIST.
 */
#include <linux/delay.h>
#include <linux/module.h>
#include <linux/sched/clock.h>

#include "fixtures.h"

/* The leader and its two siblings. */
enum member { L, A, B, NR_MEMBERS };

enum role {
	PLAIN,
	SIBLING,		/* Has PERF_EV_CAP_SIBLING */
	COEXIST,		/* Flagged by its owner */
	DRIVER_COEXIST,		/* Flagged in event_init() */
};

static const enum role coexisting_pair[NR_MEMBERS] = { COEXIST, COEXIST, PLAIN };

/* Build a disabled group whose read and header sizes depend on its size. */
static void build_group(struct kunit *test, const enum role *roles, int cpu,
			struct task_struct *task, struct perf_event **ev)
{
	for (int i = 0; i < NR_MEMBERS; i++) {
		struct perf_event_attr *attr = MOCK_ATTR(test, .disabled = i == L);

		attr->read_format = PERF_FORMAT_GROUP;
		attr->sample_type = PERF_SAMPLE_READ;
		if (roles[i] == SIBLING)
			attr->config1 = PERF_EV_CAP_SIBLING;
		if (roles[i] == DRIVER_COEXIST)
			attr->config1 = PERF_EV_CAP_COEXIST;

		ev[i] = perf_test_try(test, attr, cpu, task, i == L ? NULL : ev[L]);
		KUNIT_ASSERT_NOT_ERR_OR_NULL(test, ev[i]);

		if (roles[i] == COEXIST)
			perf_test_coexist(test, ev[i]);
	}
}

/* Build a group and let it count to 10. */
static void run_group(struct kunit *test, const enum role *roles, int cpu, struct perf_event **ev)
{
	build_group(test, roles, cpu, NULL, ev);
	perf_event_enable(ev[L]);
	perf_test_tick(test, 10);
}

enum fate {
	RELEASED,
	GROUPED,		/* Counts on, with the other survivor */
	ALONE,			/* Counts on as a singleton */
	STOPPED,		/* A singleton in the error state, for good */
};

static const struct departure {
	const char	*name;
	enum role	roles[NR_MEMBERS];
	enum fate	fates[NR_MEMBERS];
} departures[] = {
	{ "plain sibling",
	  { PLAIN, PLAIN, PLAIN },		{ GROUPED, RELEASED, GROUPED } },
	{ "plain leader",
	  { PLAIN, PLAIN, PLAIN },		{ RELEASED, ALONE, ALONE } },
	{ "one of two dependent siblings",
	  { PLAIN, SIBLING, SIBLING },		{ GROUPED, RELEASED, GROUPED } },
	{ "leader of a dependent sibling",
	  { PLAIN, SIBLING, PLAIN },		{ RELEASED, STOPPED, ALONE } },
	{ "flagged sibling",
	  { COEXIST, COEXIST, PLAIN },		{ STOPPED, RELEASED, ALONE } },
	{ "flagged leader",
	  { COEXIST, COEXIST, PLAIN },		{ RELEASED, STOPPED, ALONE } },
	{ "unflagged sibling",
	  { COEXIST, COEXIST, PLAIN },		{ GROUPED, GROUPED, RELEASED } },
	{ "unflagged leader",
	  { PLAIN, COEXIST, PLAIN },		{ RELEASED, STOPPED, ALONE } },
	{ "flagged sibling of an unflagged leader",
	  { PLAIN, COEXIST, COEXIST },		{ ALONE, RELEASED, STOPPED } },
	{ "only flagged member",
	  { PLAIN, PLAIN, COEXIST },		{ ALONE, ALONE, RELEASED } },
	{ "one of three flagged members",
	  { COEXIST, COEXIST, COEXIST },	{ STOPPED, STOPPED, RELEASED } },
	{ "sibling flagged by the driver",
	  { DRIVER_COEXIST, DRIVER_COEXIST },	{ STOPPED, RELEASED, ALONE } },
};

KUNIT_ARRAY_PARAM_DESC(departure, departures, name);

static void expect_fate(struct kunit *test, struct perf_event **ev, enum member i, enum fate fate)
{
	int state = fate == STOPPED ? PERF_EVENT_STATE_ERROR : PERF_EVENT_STATE_ACTIVE;
	struct perf_event *leader = fate == GROUPED ? ev[L] : ev[i];
	int nr_siblings = fate == GROUPED ? 1 : 0;
	u64 count = fate == STOPPED ? 10 : 15;
	int size = (2 + nr_siblings) * sizeof(u64);

	if (fate == RELEASED)
		return;

	KUNIT_EXPECT_EQ_MSG(test, ev[i]->state, state, "member %d", i);
	KUNIT_EXPECT_EQ_MSG(test, perf_test_count(ev[i]), count, "member %d", i);
	KUNIT_EXPECT_PTR_EQ_MSG(test, ev[i]->group_leader, leader, "member %d", i);
	KUNIT_EXPECT_EQ_MSG(test, leader->nr_siblings, nr_siblings, "member %d", i);
	KUNIT_EXPECT_EQ_MSG(test, ev[i]->read_size, size, "member %d", i);
	KUNIT_EXPECT_EQ_MSG(test, ev[i]->header_size, size, "member %d", i);
}

static void member_leaves(struct kunit *test)
{
	const struct departure *d = test->param_value;
	struct perf_event *ev[NR_MEMBERS];
	unsigned int generation;
	int i;

	run_group(test, d->roles, perf_test_cpu(), ev);
	generation = ev[L]->group_generation;

	for (i = 0; i < NR_MEMBERS; i++) {
		if (d->fates[i] == RELEASED)
			perf_test_release(test, ev[i]);
	}
	perf_test_tick(test, 5);

	for (i = 0; i < NR_MEMBERS; i++)
		expect_fate(test, ev, i, d->fates[i]);

	if (d->fates[L] == GROUPED)
		KUNIT_EXPECT_EQ(test, ev[L]->group_generation, generation + 1);
	else if (d->fates[L] != RELEASED)
		KUNIT_EXPECT_GT(test, ev[L]->group_generation, generation);

	/* The survivors can be rescheduled, and the stopped ones stay stopped. */
	for (i = 0; i < NR_MEMBERS; i++) {
		if (d->fates[i] == RELEASED)
			continue;

		perf_event_disable(ev[i]);
		perf_event_enable(ev[i]);
		expect_fate(test, ev, i, d->fates[i]);
	}
}

static void stopped_members_cannot_lead(struct kunit *test)
{
	static const enum role roles[NR_MEMBERS] = { COEXIST, COEXIST, COEXIST };
	struct perf_event *ev[NR_MEMBERS];
	u64 value;

	run_group(test, roles, perf_test_cpu(), ev);
	perf_test_release(test, ev[A]);

	PERF_EXPECT_ERR(test, perf_test_try_join(test, MOCK_ATTR(test), ev[L]), -ENODEV);
	PERF_EXPECT_ERR(test, perf_test_try_join(test, MOCK_ATTR(test), ev[B]), -ENODEV);
	KUNIT_EXPECT_EQ(test, perf_event_read_group_local(ev[L], &value, 1, NULL, NULL), -EBUSY);
}

static void survivor_leads_new_group(struct kunit *test)
{
	struct perf_event *ev[NR_MEMBERS];
	u64 values[NR_MEMBERS];

	run_group(test, coexisting_pair, perf_test_cpu(), ev);
	perf_test_release(test, ev[A]);
	perf_test_group(test, ev[B]);
	perf_test_tick(test, 5);

	KUNIT_ASSERT_EQ(test, perf_event_read_group_local(ev[B], values, 3, NULL, NULL), 3);
	KUNIT_EXPECT_EQ(test, values[0], 15);
	KUNIT_EXPECT_EQ(test, values[1], 5);
	KUNIT_EXPECT_EQ(test, values[2], 5);
	KUNIT_EXPECT_EQ(test, perf_test_count(ev[L]), 10);
}

static void split_stops_time_of_flagged_only(struct kunit *test)
{
	struct perf_event *ev[NR_MEMBERS];
	u64 enabled[2], running[2];

	run_group(test, coexisting_pair, perf_test_cpu(), ev);
	perf_test_let_time_pass();
	perf_test_release(test, ev[A]);

	perf_event_read_value(ev[L], &enabled[0], &running[0]);
	perf_test_let_time_pass();
	perf_event_read_value(ev[L], &enabled[1], &running[1]);
	KUNIT_EXPECT_GT(test, running[0], 0);
	KUNIT_EXPECT_EQ(test, enabled[1], enabled[0]);
	KUNIT_EXPECT_EQ(test, running[1], running[0]);

	perf_event_read_value(ev[B], &enabled[1], &running[1]);
	KUNIT_EXPECT_GT(test, running[1], running[0]);
	KUNIT_EXPECT_EQ(test, enabled[1], running[1]);
}

static void split_adds_no_disabled_time(struct kunit *test)
{
	struct perf_event *ev[NR_MEMBERS];
	u64 split, enabled, running;

	build_group(test, coexisting_pair, perf_test_cpu(), NULL, ev);

	/* A longer sleep makes a fault more evident, and cannot cause one. */
	msleep(50);
	split = local_clock();
	perf_test_release(test, ev[A]);
	perf_event_read_value(ev[B], &enabled, &running);

	KUNIT_EXPECT_LE(test, enabled, local_clock() - split);
	KUNIT_EXPECT_EQ(test, ev[L]->state, PERF_EVENT_STATE_ERROR);
	KUNIT_EXPECT_EQ(test, ev[L]->total_time_enabled, 0);
}

static void tick_five(void *test)
{
	perf_test_tick(test, 5);
}

static void split_while_task_sleeps(struct kunit *test)
{
	struct kthread_worker *worker = perf_test_worker(test);
	struct perf_event *ev[NR_MEMBERS];

	build_group(test, coexisting_pair, -1, worker->task, ev);
	perf_event_enable(ev[L]);
	perf_test_worker_call(worker, tick_five, test);
	perf_test_release(test, ev[A]);
	perf_test_worker_call(worker, tick_five, test);

	KUNIT_EXPECT_EQ(test, ev[L]->state, PERF_EVENT_STATE_ERROR);
	KUNIT_EXPECT_EQ(test, perf_test_count(ev[L]), 5);
	KUNIT_EXPECT_EQ(test, perf_test_count(ev[B]), 10);
}

static void split_after_exit_keeps_state(struct kunit *test)
{
	static const enum role roles[NR_MEMBERS] = { COEXIST, COEXIST, COEXIST };
	struct kthread_worker *worker = perf_test_worker(test);
	struct perf_event *ev[NR_MEMBERS], *other[NR_MEMBERS];

	build_group(test, coexisting_pair, -1, worker->task, ev);
	build_group(test, roles, -1, worker->task, other);
	perf_event_enable(ev[L]);
	perf_test_worker_exit(test, worker);

	perf_test_release(test, ev[L]);
	KUNIT_EXPECT_EQ(test, ev[A]->state, PERF_EVENT_STATE_EXIT);
	KUNIT_EXPECT_EQ(test, ev[B]->state, PERF_EVENT_STATE_EXIT);

	perf_test_release(test, other[A]);
	KUNIT_EXPECT_EQ(test, other[L]->state, PERF_EVENT_STATE_EXIT);
	KUNIT_EXPECT_EQ(test, other[B]->state, PERF_EVENT_STATE_EXIT);
	KUNIT_EXPECT_EQ(test, other[L]->nr_siblings, 0);
}

static void expect_singletons(struct kunit *test, struct perf_event **ev)
{
	for (int i = 0; i < NR_MEMBERS; i++) {
		KUNIT_EXPECT_PTR_EQ_MSG(test, ev[i]->group_leader, ev[i], "member %d", i);
		KUNIT_EXPECT_EQ_MSG(test, ev[i]->nr_siblings, 0, "member %d", i);
		KUNIT_EXPECT_EQ_MSG(test, perf_test_count(ev[i]), 10, "member %d", i);
	}
}

static void hotplug_splits(struct kunit *test)
{
	int cpu = perf_test_other_cpu(test);
	struct perf_event *ev[NR_MEMBERS];

	run_group(test, coexisting_pair, cpu, ev);
	perf_test_replug_cpu(test, cpu);
	perf_event_enable(ev[L]);
	perf_test_tick(test, 5);

	expect_singletons(test, ev);
	KUNIT_EXPECT_EQ(test, ev[L]->state, PERF_EVENT_STATE_ERROR);
}

static void pmu_removal_splits(struct kunit *test)
{
	struct perf_event *ev[NR_MEMBERS];

	run_group(test, coexisting_pair, perf_test_cpu(), ev);
	mock_pmu_unregister(perf_test_mock(test));

	expect_singletons(test, ev);
	for (int i = 0; i < NR_MEMBERS; i++)
		KUNIT_EXPECT_EQ_MSG(test, ev[i]->state, PERF_EVENT_STATE_REVOKED, "member %d", i);
}

static void move_to_pmu_does_not_split(struct kunit *test)
{
	struct perf_event *leader, *sibling;

	leader = perf_test_coexist(test, perf_test_event(test, DUMMY_ATTR()));
	sibling = perf_test_coexist(test, perf_test_join(test, DUMMY_ATTR(), leader));
	struct perf_event *hw = perf_test_join(test, MOCK_ATTR(test), leader);

	KUNIT_EXPECT_EQ(test, leader->nr_siblings, 2);
	KUNIT_EXPECT_EQ(test, leader->state, PERF_EVENT_STATE_ACTIVE);
	KUNIT_EXPECT_EQ(test, sibling->state, PERF_EVENT_STATE_ACTIVE);

	/* The flags have survived the move. */
	perf_test_release(test, sibling);
	perf_test_tick(test, 5);
	KUNIT_EXPECT_EQ(test, leader->state, PERF_EVENT_STATE_ERROR);
	KUNIT_EXPECT_EQ(test, perf_test_count(hw), 5);
}

static void move_to_pmu_does_not_revive(struct kunit *test)
{
	struct perf_event *leader = perf_test_coexist(test, perf_test_event(test, DUMMY_ATTR()));

	perf_test_release(test,
			  perf_test_coexist(test, perf_test_join(test, DUMMY_ATTR(), leader)));

	PERF_EXPECT_ERR(test, perf_test_try_join(test, MOCK_ATTR(test), leader), -ENODEV);
	KUNIT_EXPECT_EQ(test, leader->state, PERF_EVENT_STATE_ERROR);
}

static void intact_pinned_group_recovers(struct kunit *test)
{
	struct perf_event *others[MOCK_NR_COUNTERS], *leader, *sibling;

	perf_test_take_counters(test, others);
	leader = perf_test_event(test, MOCK_ATTR(test, .pinned = 1, .disabled = 1));
	perf_test_coexist(test, leader);
	sibling = perf_test_coexist(test, perf_test_join(test, MOCK_ATTR(test), leader));
	perf_event_enable(leader);
	KUNIT_ASSERT_EQ(test, leader->state, PERF_EVENT_STATE_ERROR);

	for (int i = MOCK_NR_COUNTERS - 1; i >= 0; i--)
		perf_test_release(test, others[i]);
	perf_event_enable(leader);

	KUNIT_EXPECT_EQ(test, leader->state, PERF_EVENT_STATE_ACTIVE);
	KUNIT_EXPECT_EQ(test, sibling->state, PERF_EVENT_STATE_ACTIVE);
}

static const struct bad_attr {
	const char	*name;
	bool		inherit;
	bool		enable_on_exec;
} bad_attrs[] = {
	{ "inherit",		.inherit = true },
	{ "enable_on_exec",	.enable_on_exec = true },
};

KUNIT_ARRAY_PARAM_DESC(bad_attr, bad_attrs, name);

static void flag_is_refused_with_attr(struct kunit *test)
{
	const struct bad_attr *bad = test->param_value;
	struct perf_event_attr *attr = MOCK_ATTR(test, .inherit = bad->inherit,
						 .enable_on_exec = bad->enable_on_exec);
	struct perf_event *event = perf_test_on_task(test, attr, current);

	KUNIT_EXPECT_EQ(test, perf_event_set_coexist(event), -EINVAL);
	KUNIT_EXPECT_FALSE(test, event->event_caps & PERF_EV_CAP_COEXIST);

	/* The rule holds for the driver too. */
	attr->config1 = PERF_EV_CAP_COEXIST;
	PERF_EXPECT_ERR(test, perf_test_try(test, attr, -1, current, NULL), -EINVAL);
}

static void flag_is_refused_for_user_event(struct kunit *test)
{
	struct perf_event *event = perf_test_event(test, MOCK_ATTR(test));

	perf_test_disown(event);

	KUNIT_EXPECT_EQ(test, perf_event_set_coexist(event), -EINVAL);
	KUNIT_EXPECT_FALSE(test, event->event_caps & PERF_EV_CAP_COEXIST);
}

static struct kunit_case perf_group_detach_cases[] = {
	KUNIT_CASE_PARAM(member_leaves, departure_gen_params),
	KUNIT_CASE(stopped_members_cannot_lead),
	KUNIT_CASE(survivor_leads_new_group),
	KUNIT_CASE(split_stops_time_of_flagged_only),
	KUNIT_CASE(split_adds_no_disabled_time),
	KUNIT_CASE(split_while_task_sleeps),
	KUNIT_CASE(split_after_exit_keeps_state),
	KUNIT_CASE(hotplug_splits),
	KUNIT_CASE(pmu_removal_splits),
	KUNIT_CASE(move_to_pmu_does_not_split),
	KUNIT_CASE(move_to_pmu_does_not_revive),
	KUNIT_CASE(intact_pinned_group_recovers),
	KUNIT_CASE_PARAM(flag_is_refused_with_attr, bad_attr_gen_params),
	KUNIT_CASE(flag_is_refused_for_user_event),
	{}
};

static struct kunit_suite perf_group_detach_suite = {
	.name		= "perf_group_detach",
	.init		= perf_test_init,
	.test_cases	= perf_group_detach_cases,
};

kunit_test_suite(perf_group_detach_suite);

MODULE_DESCRIPTION("KUnit test for leaving perf event groups");
MODULE_IMPORT_NS("EXPORTED_FOR_KUNIT_TESTING");
MODULE_LICENSE("GPL");
