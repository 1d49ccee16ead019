// SPDX-License-Identifier: GPL-2.0
/*
 * KUnit test for perf_event_create_group_kernel_counters().
 */
#include <linux/module.h>
#include <linux/sizes.h>

#include "fixtures.h"

static void group_starts_with_leader(struct kunit *test)
{
	struct perf_event *leader = perf_test_event(test, MOCK_ATTR(test, .disabled = 1));
	struct perf_test_group g = perf_test_group(test, leader);

	perf_test_tick(test, 50);
	perf_event_enable(leader);
	perf_test_tick(test, 100);

	KUNIT_EXPECT_EQ(test, leader->nr_siblings, 2);
	KUNIT_EXPECT_EQ(test, leader->state, PERF_EVENT_STATE_ACTIVE);
	KUNIT_EXPECT_EQ(test, g.a->state, PERF_EVENT_STATE_ACTIVE);
	KUNIT_EXPECT_EQ(test, g.b->state, PERF_EVENT_STATE_ACTIVE);
	KUNIT_EXPECT_EQ(test, perf_test_count(leader), 100);
	KUNIT_EXPECT_EQ(test, perf_test_count(g.a), 100);
	KUNIT_EXPECT_EQ(test, perf_test_count(g.b), 100);
}

static void sibling_joins_running_task_group(struct kunit *test)
{
	struct perf_event *leader = perf_test_on_task(test, MOCK_ATTR(test), current);
	struct perf_event *sibling;

	perf_test_tick(test, 10);
	sibling = perf_test_join(test, MOCK_ATTR(test), leader);
	perf_test_tick(test, 5);
	perf_event_disable(leader);
	perf_test_tick(test, 100);

	KUNIT_EXPECT_EQ(test, perf_test_count(leader), 15);
	KUNIT_EXPECT_EQ(test, perf_test_count(sibling), 5);
}

static void null_leader_makes_leader(struct kunit *test)
{
	struct perf_event *event = perf_test_event(test, MOCK_ATTR(test));

	perf_test_tick(test, 7);

	KUNIT_EXPECT_PTR_EQ(test, event->group_leader, event);
	KUNIT_EXPECT_EQ(test, perf_test_count(event), 7);

	/* Only an event that the kernel owns can be joined. */
	PERF_EXPECT_ERR(test, perf_test_try_join(test, MOCK_ATTR(test), event), 0);
}

static void nop_handler(struct perf_event *event, struct perf_sample_data *data,
			struct pt_regs *regs)
{
}

static void members_have_own_handlers(struct kunit *test)
{
	struct perf_event *leader, *sibling;
	int cpu = perf_test_cpu();

	leader = perf_event_create_kernel_counter(MOCK_ATTR(test), cpu, NULL, NULL, NULL);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, leader);

	sibling = perf_event_create_group_kernel_counters(MOCK_ATTR(test), cpu, NULL, leader,
							  nop_handler, test);
	PERF_EXPECT_ERR(test, sibling, 0);
	if (!IS_ERR(sibling)) {
		KUNIT_EXPECT_PTR_EQ(test, sibling->group_leader, leader);
		KUNIT_EXPECT_TRUE(test, sibling->overflow_handler == nop_handler);
		KUNIT_EXPECT_PTR_EQ(test, sibling->overflow_handler_context, (void *)test);
		KUNIT_EXPECT_TRUE(test, leader->overflow_handler != nop_handler);
		perf_event_release_kernel(sibling);
	}
	perf_event_release_kernel(leader);
}

struct bad_sibling {
	const char		*name;
	struct perf_event_attr	attr;
	bool			join_sibling;
	bool			other_cpu;
	bool			other_task;
	bool			no_task;
	bool			other_pmu;
};

static const struct bad_sibling bad_siblings[] = {
	{ "sibling as leader",	.join_sibling = true },
	{ "other CPU",		.other_cpu = true },
	{ "other task",		.other_task = true },
	{ "no task",		.no_task = true },
	{ "other PMU",		.other_pmu = true },
	{ "other clock",	.attr = { .use_clockid = 1, .clockid = CLOCK_MONOTONIC } },
	{ "pinned",		.attr = { .pinned = 1 } },
	{ "exclusive",		.attr = { .exclusive = 1 } },
	{ "inherit mismatch",	.attr = { .inherit = 1 } },
	{ "AUX output",		.attr = { .aux_output = 1 } },
	{ "AUX sample",		.attr = { .aux_sample_size = SZ_4K } },
};

KUNIT_ARRAY_PARAM_DESC(bad_sibling, bad_siblings, name);

static void bad_sibling_is_refused(struct kunit *test)
{
	const struct bad_sibling *bad = test->param_value;
	struct mock_pmu *mock = perf_test_mock(test);
	struct perf_event_attr attr = bad->attr;
	struct perf_event *leader, *event;
	struct task_struct *task = current;
	int cpu = perf_test_cpu();
	struct perf_test_group g;
	unsigned int generation;

	/* With both a task and a CPU, either can be the only thing to differ. */
	leader = perf_test_try(test, MOCK_ATTR(test), cpu, task, NULL);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, leader);
	g = perf_test_group(test, leader);
	generation = leader->group_generation;

	if (bad->other_cpu)
		cpu = perf_test_other_cpu(test);
	if (bad->other_task)
		task = perf_test_worker(test)->task;
	if (bad->no_task)
		task = NULL;
	if (bad->other_pmu)
		mock = mock_pmu_create(test, "kunit_mock2");

	attr.type = mock->pmu.type;
	attr.size = sizeof(attr);
	event = perf_test_try(test, &attr, cpu, task, bad->join_sibling ? g.a : leader);
	perf_test_tick(test, 10);

	PERF_EXPECT_ERR(test, event, -EINVAL);
	KUNIT_EXPECT_EQ(test, leader->nr_siblings, 2);
	KUNIT_EXPECT_EQ(test, leader->group_generation, generation);
	KUNIT_EXPECT_EQ(test, perf_test_count(g.b), 10);
}

static void user_leader_is_refused(struct kunit *test)
{
	struct perf_event *leader = perf_test_event(test, MOCK_ATTR(test));

	perf_test_disown(leader);

	PERF_EXPECT_ERR(test, perf_test_try_join(test, MOCK_ATTR(test), leader), -EINVAL);
	KUNIT_EXPECT_EQ(test, atomic_read(&perf_test_mock(test)->inits), 1);
}

static void software_sibling_follows_leader(struct kunit *test)
{
	struct perf_event *leader = perf_test_event(test, MOCK_ATTR(test));
	struct perf_event *sibling = perf_test_join(test, DUMMY_ATTR(), leader);

	KUNIT_EXPECT_PTR_EQ(test, sibling->pmu_ctx, leader->pmu_ctx);
	KUNIT_EXPECT_EQ(test, sibling->state, PERF_EVENT_STATE_ACTIVE);
}

static void hardware_sibling_moves_group(struct kunit *test)
{
	struct perf_event *leader = perf_test_event(test, DUMMY_ATTR(.disabled = 1));
	struct perf_event *sw = perf_test_join(test, DUMMY_ATTR(.disabled = 1), leader);
	struct perf_event *hw;

	perf_event_enable(sw);
	perf_event_enable(leader);
	KUNIT_EXPECT_TRUE(test, leader->group_caps & PERF_EV_CAP_SOFTWARE);

	hw = perf_test_join(test, MOCK_ATTR(test), leader);

	KUNIT_EXPECT_PTR_EQ(test, hw->pmu_ctx->pmu, &perf_test_mock(test)->pmu);
	KUNIT_EXPECT_PTR_EQ(test, leader->pmu_ctx, hw->pmu_ctx);
	KUNIT_EXPECT_PTR_EQ(test, sw->pmu_ctx, hw->pmu_ctx);
	KUNIT_EXPECT_FALSE(test, leader->group_caps & PERF_EV_CAP_SOFTWARE);

	/* A move puts events back in the state that their attributes ask for. */
	KUNIT_ASSERT_EQ(test, leader->state, PERF_EVENT_STATE_OFF);
	KUNIT_EXPECT_EQ(test, sw->state, PERF_EVENT_STATE_OFF);

	perf_event_enable(leader);
	perf_test_tick(test, 10);
	KUNIT_EXPECT_EQ(test, perf_test_count(hw), 10);
}

static void group_must_fit_pmu(struct kunit *test)
{
	struct perf_event *events[MOCK_NR_COUNTERS];
	int i;

	events[0] = perf_test_event(test, MOCK_ATTR(test, .disabled = 1));
	for (i = 1; i < MOCK_NR_COUNTERS; i++)
		events[i] = perf_test_join(test, MOCK_ATTR(test), events[0]);

	PERF_EXPECT_ERR(test, perf_test_try_join(test, MOCK_ATTR(test), events[0]), -EINVAL);

	perf_event_enable(events[0]);
	perf_test_tick(test, 10);
	for (i = 0; i < MOCK_NR_COUNTERS; i++)
		KUNIT_EXPECT_EQ(test, perf_test_count(events[i]), 10);
}

static void group_must_fit_read_size(struct kunit *test)
{
	/* 16 KiB hold a member count and three words for each of so many. */
	const int max_members = 682;
	struct perf_event_attr *attr = DUMMY_ATTR(.disabled = 1);
	struct perf_event *leader;

	attr->read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID | PERF_FORMAT_LOST;
	leader = perf_test_event(test, attr);
	for (int i = 1; i < max_members; i++)
		perf_test_join(test, attr, leader);

	PERF_EXPECT_ERR(test, perf_test_try_join(test, attr, leader), -E2BIG);

	/* This one would have moved the group. */
	PERF_EXPECT_ERR(test, perf_test_try_join(test, MOCK_ATTR(test), leader), -E2BIG);
	KUNIT_EXPECT_TRUE(test, in_software_context(leader));
	KUNIT_EXPECT_EQ(test, leader->nr_siblings, max_members - 1);
}

static void exited_leader_is_refused(struct kunit *test)
{
	struct kthread_worker *worker = perf_test_worker(test);
	struct perf_event *leader = perf_test_on_task(test, MOCK_ATTR(test), worker->task);

	perf_test_worker_exit(test, worker);

	PERF_EXPECT_ERR(test, perf_test_try_join(test, MOCK_ATTR(test), leader), -ENODEV);
}

static void revoked_leader_is_refused(struct kunit *test)
{
	struct perf_event *leader = perf_test_event(test, MOCK_ATTR(test));

	mock_pmu_unregister(perf_test_mock(test));

	PERF_EXPECT_ERR(test, perf_test_try_join(test, DUMMY_ATTR(), leader), -ENODEV);
}

static void unplugged_leader_is_refused(struct kunit *test)
{
	int cpu = perf_test_other_cpu(test);
	struct perf_event *leader = perf_test_on_cpu(test, MOCK_ATTR(test), cpu);

	perf_test_replug_cpu(test, cpu);

	PERF_EXPECT_ERR(test, perf_test_try_join(test, MOCK_ATTR(test), leader), -ENODEV);
}

/* Member 0 is the leader. */
static const struct release_order {
	const char *members;
} release_orders[] = {
	{ "012" }, { "021" }, { "102" }, { "120" }, { "201" }, { "210" },
};

KUNIT_ARRAY_PARAM_DESC(release_order, release_orders, members);

static void release_in_any_order(struct kunit *test)
{
	struct perf_test_group g = perf_test_group(test, perf_test_event(test, MOCK_ATTR(test)));
	const struct release_order *order = test->param_value;
	struct perf_event *events[] = { g.leader, g.a, g.b };

	for (int i = 0; i < ARRAY_SIZE(events); i++) {
		struct perf_event *event = events[order->members[i] - '0'];

		perf_test_tick(test, 10);
		KUNIT_EXPECT_EQ(test, perf_test_count(event), 10 * (i + 1));
		perf_test_release(test, event);
	}
	KUNIT_EXPECT_EQ(test, atomic_read(&perf_test_mock(test)->live), 0);
}

static struct kunit_case perf_group_create_cases[] = {
	KUNIT_CASE(group_starts_with_leader),
	KUNIT_CASE(sibling_joins_running_task_group),
	KUNIT_CASE(null_leader_makes_leader),
	KUNIT_CASE(members_have_own_handlers),
	KUNIT_CASE_PARAM(bad_sibling_is_refused, bad_sibling_gen_params),
	KUNIT_CASE(user_leader_is_refused),
	KUNIT_CASE(software_sibling_follows_leader),
	KUNIT_CASE(hardware_sibling_moves_group),
	KUNIT_CASE(group_must_fit_pmu),
	KUNIT_CASE(group_must_fit_read_size),
	KUNIT_CASE(exited_leader_is_refused),
	KUNIT_CASE(revoked_leader_is_refused),
	KUNIT_CASE(unplugged_leader_is_refused),
	KUNIT_CASE_PARAM(release_in_any_order, release_order_gen_params),
	{}
};

static struct kunit_suite perf_group_create_suite = {
	.name		= "perf_group_create",
	.init		= perf_test_init,
	.test_cases	= perf_group_create_cases,
};

kunit_test_suite(perf_group_create_suite);

MODULE_DESCRIPTION("KUnit test for creating perf event groups");
MODULE_IMPORT_NS("EXPORTED_FOR_KUNIT_TESTING");
MODULE_LICENSE("GPL");
