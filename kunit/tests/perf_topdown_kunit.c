// SPDX-License-Identifier: GPL-2.0
/*
 * KUnit test for perf_event_topdown_metrics() and perf_event_topdown_read().
 *
 * The registers are the mock's. This shows that the core reaches a driver at the
 * right time, on the right CPU and with the right value, and says nothing about
 * any real driver.
 */
#include <linux/module.h>

#include "fixtures.h"

enum { RETIRING, BAD_SPECULATION, FRONTEND_BOUND, BACKEND_BOUND };

/* All shares are whole 255ths, so that the metrics register rounds nothing. */
static const u64 busy_work[MOCK_NR_METRICS] = { 2040, 170, 170, 170 };
static const u64 stalled_work[MOCK_NR_METRICS] = { 510, 170, 340, 1530 };

static const struct td_metrics zero;
static const struct td_metrics loaded = { 2550, 0x33333366 };
static const struct td_metrics busy = { 2550, 0x111111cc };
static const struct td_metrics loaded_and_busy = { 5100, 0x22222299 };

struct topdown_group {
	struct perf_event	*slots;
	struct perf_event	*metrics[MOCK_NR_METRICS];
};

#define SLOTS_ATTR(test, ...) \
	MOCK_ATTR(test, .config2 = MOCK_SLOTS, .disabled = 1, __VA_ARGS__)

static struct perf_event *add_metric(struct kunit *test, struct perf_event *slots, int metric)
{
	return perf_test_join(test, MOCK_ATTR(test, .config2 = MOCK_METRIC(metric),
					      .inherit = slots->attr.inherit), slots);
}

static struct topdown_group add_metrics(struct kunit *test, struct perf_event *slots)
{
	struct topdown_group g = { .slots = slots };

	for (int i = 0; i < MOCK_NR_METRICS; i++)
		g.metrics[i] = add_metric(test, slots, i);
	return g;
}

static struct topdown_group task_group(struct kunit *test, struct task_struct *task)
{
	return add_metrics(test, perf_test_on_task(test, SLOTS_ATTR(test), task));
}

static void run(struct kunit *test, const u64 *work)
{
	mock_topdown_run(perf_test_mock(test), work);
}

static int set(struct perf_event *slots, struct td_metrics value)
{
	return perf_event_topdown_metrics(slots, &value);
}

static void expect_registers(struct kunit *test, struct perf_event *slots, struct td_metrics want)
{
	struct td_metrics got = { U64_MAX, U64_MAX };

	KUNIT_EXPECT_EQ(test, perf_event_topdown_read(slots, &got), 0);
	KUNIT_EXPECT_EQ(test, got.slots, want.slots);
	KUNIT_EXPECT_EQ(test, got.metric, want.metric);
}

static void set_before_first_enable(struct kunit *test)
{
	struct topdown_group g = task_group(test, current);

	KUNIT_ASSERT_EQ(test, set(g.slots, loaded), 0);
	expect_registers(test, g.slots, loaded);
	perf_event_enable(g.slots);
	expect_registers(test, g.slots, loaded);

	run(test, busy_work);
	expect_registers(test, g.slots, loaded_and_busy);

	KUNIT_EXPECT_EQ(test, perf_test_count(g.slots), 2550);
	for (int i = 0; i < MOCK_NR_METRICS; i++)
		KUNIT_EXPECT_EQ(test, perf_test_count(g.metrics[i]), busy_work[i]);
}

static const struct running_case {
	const char	*name;
	bool		metric_first;
	bool		other_cpu;
} running_cases[] = {
	{ "slots read first" },
	{ "metric read first",	.metric_first = true },
	{ "on another CPU",	.other_cpu = true },
};

KUNIT_ARRAY_PARAM_DESC(running, running_cases, name);

static void set_while_running(struct kunit *test)
{
	const struct running_case *c = test->param_value;
	int cpu = c->other_cpu ? perf_test_other_cpu(test) : perf_test_cpu();
	struct topdown_group g = add_metrics(test, perf_test_on_cpu(test, SLOTS_ATTR(test), cpu));

	perf_event_enable(g.slots);
	run(test, busy_work);
	KUNIT_ASSERT_EQ(test, set(g.slots, loaded), 0);

	/* Reading the count in the usual way would clear the registers. */
	KUNIT_EXPECT_EQ(test, local64_read(&g.slots->count), 2550);
	expect_registers(test, g.slots, loaded);

	run(test, busy_work);
	if (c->metric_first)
		KUNIT_EXPECT_EQ(test, perf_test_count(g.metrics[RETIRING]), 4080);
	KUNIT_EXPECT_EQ(test, perf_test_count(g.slots), 5100);
	KUNIT_EXPECT_EQ(test, perf_test_count(g.metrics[RETIRING]), 4080);
}

static void set_zero_while_running(struct kunit *test)
{
	struct topdown_group g = task_group(test, current);

	perf_event_enable(g.slots);
	run(test, busy_work);
	KUNIT_ASSERT_EQ(test, set(g.slots, zero), 0);

	expect_registers(test, g.slots, zero);
	KUNIT_EXPECT_EQ(test, perf_test_count(g.slots), 2550);
}

struct sleeper {
	struct kunit		*test;
	struct perf_event	*slots;
	struct td_metrics	want;
};

/* Leaves something behind that the next value has to replace. */
static void sleeper_wakes(void *data)
{
	struct sleeper *s = data;

	expect_registers(s->test, s->slots, s->want);
	run(s->test, stalled_work);
}

static void set_while_task_sleeps(struct kunit *test)
{
	struct kthread_worker *worker = perf_test_worker(test);
	struct sleeper s = { test, task_group(test, worker->task).slots };
	struct perf_event *neighbour = task_group(test, current).slots;
	const struct td_metrics values[] = { loaded, zero };

	perf_event_enable(s.slots);
	perf_test_worker_call(worker, sleeper_wakes, &s);
	perf_event_enable(neighbour);
	run(test, busy_work);

	for (int i = 0; i < ARRAY_SIZE(values); i++) {
		s.want = values[i];
		KUNIT_ASSERT_EQ(test, set(s.slots, s.want), 0);

		KUNIT_EXPECT_EQ(test, atomic_read(&perf_test_mock(test)->reg_loads), 0);
		expect_registers(test, neighbour, busy);
		expect_registers(test, s.slots, s.want);
		perf_test_worker_call(worker, sleeper_wakes, &s);
	}
}

static void value_lasts_until_count_is_read(struct kunit *test)
{
	struct perf_event *slots = perf_test_event(test, SLOTS_ATTR(test));

	for (int i = RETIRING; i < BACKEND_BOUND; i++)
		add_metric(test, slots, i);
	KUNIT_ASSERT_EQ(test, set(slots, loaded), 0);
	perf_event_enable(slots);
	add_metric(test, slots, BACKEND_BOUND);

	expect_registers(test, slots, loaded);
	expect_registers(test, slots, loaded);

	KUNIT_EXPECT_EQ(test, perf_test_count(slots), 0);
	expect_registers(test, slots, zero);
}

static void expect_refused(struct kunit *test, struct perf_event *event, int err)
{
	struct td_metrics value = zero;

	KUNIT_EXPECT_EQ(test, perf_event_topdown_metrics(event, &value), err);
	KUNIT_EXPECT_EQ(test, perf_event_topdown_read(event, &value), err);
}

static void bad_arguments_do_no_harm(struct kunit *test)
{
	struct topdown_group g = task_group(test, current);

	perf_event_enable(g.slots);
	KUNIT_ASSERT_EQ(test, set(g.slots, loaded), 0);

	expect_refused(test, NULL, -EINVAL);
	expect_refused(test, g.metrics[RETIRING], -EINVAL);
	KUNIT_EXPECT_EQ(test, perf_event_topdown_metrics(g.slots, NULL), -EINVAL);
	KUNIT_EXPECT_EQ(test, perf_event_topdown_read(g.slots, NULL), -EINVAL);
	KUNIT_EXPECT_EQ(test, set(g.slots, (struct td_metrics){ .slots = MOCK_SLOTS_LIMIT }),
			-EINVAL);
	KUNIT_EXPECT_EQ(test, set(g.slots, (struct td_metrics){ .metric = U64_MAX }), -EINVAL);

	run(test, busy_work);
	expect_registers(test, g.slots, loaded_and_busy);
}

static void driver_refusal_is_passed_on(struct kunit *test)
{
	struct perf_event *counter = perf_test_event(test, MOCK_ATTR(test));

	expect_refused(test, perf_test_event(test, SLOTS_ATTR(test)), -EINVAL);
	expect_refused(test, perf_test_group(test, counter).leader, -EINVAL);
}

static void sampling_group_is_refused(struct kunit *test)
{
	struct perf_event *slots = task_group(test, current).slots;

	perf_test_join(test, DUMMY_ATTR(.sample_period = 1000), slots);
	expect_refused(test, slots, -EINVAL);

	slots = perf_test_event(test, SLOTS_ATTR(test, .sample_period = 1000));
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

static void pmu_without_topdown_is_refused(struct kunit *test)
{
	struct mock_pmu *plain = mock_pmu_create(test, "kunit_mock2");

	expect_refused(test, perf_test_event(test, PERF_TEST_ATTR(plain->pmu.type)), -EOPNOTSUPP);
	expect_refused(test, perf_test_event(test, DUMMY_ATTR()), -EOPNOTSUPP);
}

static void exited_group_is_refused(struct kunit *test)
{
	struct kthread_worker *worker = perf_test_worker(test);
	struct perf_event *slots = task_group(test, worker->task).slots;

	perf_test_worker_exit(test, worker);
	expect_refused(test, slots, -ENODEV);
}

static void revoked_group_is_refused(struct kunit *test)
{
	struct perf_event *slots = task_group(test, current).slots;

	mock_pmu_unregister(perf_test_mock(test));
	expect_refused(test, slots, -ENODEV);
}

static void split_group_is_refused(struct kunit *test)
{
	struct topdown_group g = task_group(test, current);

	KUNIT_ASSERT_EQ(test, perf_event_set_coexist(g.slots), 0);
	KUNIT_ASSERT_EQ(test, perf_event_set_coexist(g.metrics[RETIRING]), 0);
	perf_test_release(test, g.metrics[RETIRING]);

	expect_refused(test, g.slots, -ENODEV);
}

static void survivor_of_split_is_refused(struct kunit *test)
{
	struct topdown_group g = task_group(test, current);

	KUNIT_ASSERT_EQ(test, perf_event_set_coexist(g.metrics[RETIRING]), 0);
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
	u8 share = guest->regs.metric >> metric * BITS_PER_BYTE;

	return DIV_ROUND_CLOSEST(share * 100, U8_MAX);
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
		run(test, guest->work);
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
	KUNIT_CASE(driver_refusal_is_passed_on),
	KUNIT_CASE(sampling_group_is_refused),
	KUNIT_CASE(inherited_group_is_refused),
	KUNIT_CASE(user_group_is_refused),
	KUNIT_CASE(pmu_without_topdown_is_refused),
	KUNIT_CASE(exited_group_is_refused),
	KUNIT_CASE(revoked_group_is_refused),
	KUNIT_CASE(split_group_is_refused),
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
