// SPDX-License-Identifier: GPL-2.0
/*
 * KUnit test for perf_event_topdown_metrics() and perf_event_topdown_read().
 *
 * The registers are the mock's. This shows that the core reaches a driver at the
 * right time, on the right CPU and with the right value, and says nothing about
 * any real driver.
 */
#include <linux/module.h>

#include "topdown_cases.h"

#define SLOTS_ATTR(test, ...) \
	MOCK_ATTR(test, .config2 = MOCK_SLOTS, .disabled = 1, __VA_ARGS__)

static struct perf_event_attr pmu_slots_attr(struct kunit *test)
{
	return *SLOTS_ATTR(test);
}

static struct perf_event_attr pmu_metric_attr(struct kunit *test, int metric)
{
	return *MOCK_ATTR(test, .config2 = MOCK_METRIC(metric));
}

static int pmu_nr_metrics(struct kunit *test, int cpu)
{
	return MOCK_NR_METRICS;
}

static void pmu_run(struct kunit *test, struct perf_event *slots, const u64 work[NR_METRICS])
{
	mock_topdown_run(perf_test_mock(test), work);
}

static u64 pmu_writes(struct kunit *test)
{
	return atomic_read(&perf_test_mock(test)->reg_loads);
}

static u64 pmu_scale(void)
{
	return 1;
}

static void driver_refusal_is_passed_on(struct kunit *test)
{
	struct perf_event *counter = perf_test_event(test, MOCK_ATTR(test));

	expect_refused(test, perf_test_group(test, counter).leader, -EINVAL);
}

static void sampling_leader_is_refused(struct kunit *test)
{
	struct perf_event *slots = perf_test_event(test, SLOTS_ATTR(test, .sample_period = 1000));

	expect_refused(test, add_metrics(test, slots).slots, -EINVAL);
}

static void inherited_group_is_refused(struct kunit *test)
{
	struct perf_event *slots = perf_test_on_task(test, SLOTS_ATTR(test, .inherit = 1), current);

	expect_refused(test, add_metrics(test, slots).slots, -EINVAL);
}

static void user_group_is_refused(struct kunit *test)
{
	struct perf_event *slots = task_group(test, current).slots;

	perf_test_disown(slots);
	expect_refused(test, slots, -EINVAL);
}

static void revoked_group_is_refused(struct kunit *test)
{
	struct perf_event *slots = task_group(test, current).slots;

	mock_pmu_unregister(perf_test_mock(test));
	expect_refused(test, slots, -ENODEV);
}

static void survivor_of_split_is_refused(struct kunit *test)
{
	struct topdown_group g = task_group(test, current);

	perf_test_coexist(test, g.metrics[RETIRING]);
	perf_test_release(test, g.metrics[RETIRING]);

	expect_refused(test, g.slots, -ENODEV);
}

struct guest {
	const char		*name;
	const u64		*work;
	struct td_metrics	regs;
};

static unsigned int percent(const struct guest *guest, int metric)
{
	return DIV_ROUND_CLOSEST(share(guest->regs.metric, metric) * 100, U8_MAX);
}

/* Two guests take turns on one set of registers, and each sees only its own work. */
static void hypervisor(struct kunit *test)
{
	struct guest guests[] = { { "A", busy_work }, { "B", stalled_work } };
	struct topdown_group g = task_group(test, current);
	const int turns = 5;
	u64 total;

	perf_event_enable(g.slots);
	for (int i = 0; i < turns; i++) {
		struct guest *guest = &guests[i % ARRAY_SIZE(guests)];

		KUNIT_ASSERT_EQ(test, perf_event_topdown_metrics(g.slots, &guest->regs), 0);
		pmu_run(test, g.slots, guest->work);
		KUNIT_ASSERT_EQ(test, perf_event_topdown_read(g.slots, &guest->regs), 0);
	}
	total = perf_test_count(g.slots);

	KUNIT_EXPECT_EQ(test, guests[0].regs.slots, 3 * 2550);
	KUNIT_EXPECT_EQ(test, guests[0].regs.metric, 0x111111cc);
	KUNIT_EXPECT_EQ(test, guests[1].regs.slots, 2 * 2550);
	KUNIT_EXPECT_EQ(test, guests[1].regs.metric, 0x99221133);
	KUNIT_EXPECT_EQ(test, total, 5 * 2550);
	KUNIT_EXPECT_EQ(test, perf_test_count(g.metrics[RETIRING]), 3 * 2040 + 2 * 510);

	kunit_info(test, "two guests took %d turns on the registers of one mock PMU\n", turns);
	for (int i = 0; i < ARRAY_SIZE(guests); i++)
		kunit_info(test, "guest %s sees %llu pipeline slots: %u%% useful work, %u%% waiting for data\n",
			   guests[i].name, guests[i].regs.slots,
			   percent(&guests[i], RETIRING), percent(&guests[i], BACKEND_BOUND));
	kunit_info(test, "the host counted %llu slots in all\n", total);
}

static int perf_topdown_init(struct kunit *test)
{
	int err = perf_test_init(test);

	mock_topdown_enable(perf_test_mock(test));
	return err;
}

static struct kunit_case perf_topdown_cases[] = {
	KUNIT_CASE(set_before_first_enable),
	KUNIT_CASE_PARAM(set_while_running, running_gen_params),
	KUNIT_CASE(set_zero_while_running),
	KUNIT_CASE(set_while_task_sleeps),
	KUNIT_CASE(value_lasts_until_count_is_read),
	KUNIT_CASE(bad_arguments_do_no_harm),
	KUNIT_CASE(lone_slots_is_refused),
	KUNIT_CASE(sampling_sibling_is_refused),
	KUNIT_CASE(pmu_without_topdown_is_refused),
	KUNIT_CASE(exited_group_is_refused),
	KUNIT_CASE(split_group_is_refused),
	KUNIT_CASE(driver_refusal_is_passed_on),
	KUNIT_CASE(sampling_leader_is_refused),
	KUNIT_CASE(inherited_group_is_refused),
	KUNIT_CASE(user_group_is_refused),
	KUNIT_CASE(revoked_group_is_refused),
	KUNIT_CASE(survivor_of_split_is_refused),
	KUNIT_CASE(hypervisor),
	{}
};

static struct kunit_suite perf_topdown_suite = {
	.name		= "perf_topdown",
	.init		= perf_topdown_init,
	.test_cases	= perf_topdown_cases,
};

kunit_test_suite(perf_topdown_suite);

MODULE_DESCRIPTION("KUnit test for perf topdown values");
MODULE_IMPORT_NS("EXPORTED_FOR_KUNIT_TESTING");
MODULE_LICENSE("GPL");
