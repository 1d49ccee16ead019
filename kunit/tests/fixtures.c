// SPDX-License-Identifier: GPL-2.0
/*
 * Events, tasks and CPUs for the perf KUnit suites. All that is made here goes
 * away when the test ends, in reverse order.
 *
 * KUnit cleans up from another thread, once the test's own has exited.
 */
#include <kunit/visibility.h>
#include <linux/cpu.h>
#include <linux/module.h>
#include <linux/sched/clock.h>

#include "fixtures.h"

/* A suite's init(): bind the test to one CPU and give it a mock PMU. */
int perf_test_init(struct kunit *test)
{
	test->priv = mock_pmu_create(test, "kunit_mock");
	return set_cpus_allowed_ptr(current, cpumask_of(perf_test_cpu()));
}
EXPORT_SYMBOL_IF_KUNIT(perf_test_init);

int perf_test_other_cpu(struct kunit *test)
{
	if (num_online_cpus() < 2)
		kunit_skip(test, "needs two CPUs");

	return cpumask_last(cpu_online_mask);
}
EXPORT_SYMBOL_IF_KUNIT(perf_test_other_cpu);

/* Take @cpu offline and bring it back. */
void perf_test_replug_cpu(struct kunit *test, int cpu)
{
	int err = cpu_is_hotpluggable(cpu) ? remove_cpu(cpu) : -EPERM;

	if (err)
		kunit_skip(test, "cannot take CPU %d offline: %pe", cpu, ERR_PTR(err));

	KUNIT_ASSERT_EQ(test, add_cpu(cpu), 0);
}
EXPORT_SYMBOL_IF_KUNIT(perf_test_replug_cpu);

/* Wait for the clock behind the event times to move, however coarse it is. */
void perf_test_let_time_pass(void)
{
	u64 start = local_clock();

	while (local_clock() == start)
		cpu_relax();
}
EXPORT_SYMBOL_IF_KUNIT(perf_test_let_time_pass);

/* A kthread has stopped only after perf_event_exit_task(). */
KUNIT_DEFINE_ACTION_WRAPPER(worker_exit_action, kthread_destroy_worker, struct kthread_worker *);

/*
 * Start another task to attach events to. It shares the test's CPU, so it is
 * scheduled out whenever the test runs.
 */
struct kthread_worker *perf_test_worker(struct kunit *test)
{
	struct kthread_worker *worker;

	worker = kthread_run_worker_on_cpu(perf_test_cpu(), 0, "perf_kunit/%u");
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, worker);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, worker_exit_action, worker), 0);
	return worker;
}
EXPORT_SYMBOL_IF_KUNIT(perf_test_worker);

void perf_test_worker_exit(struct kunit *test, struct kthread_worker *worker)
{
	kunit_release_action(test, worker_exit_action, worker);
}
EXPORT_SYMBOL_IF_KUNIT(perf_test_worker_exit);

struct worker_call {
	struct kthread_work	work;
	void			(*func)(void *data);
	void			*data;
};

static void worker_call_func(struct kthread_work *work)
{
	struct worker_call *call = container_of(work, struct worker_call, work);

	call->func(call->data);
}

/* Run @func in the worker's task and wait for it. */
void perf_test_worker_call(struct kthread_worker *worker, void (*func)(void *), void *data)
{
	struct worker_call call = { .func = func, .data = data };

	kthread_init_work(&call.work, worker_call_func);
	kthread_queue_work(worker, &call.work);
	kthread_flush_work(&call.work);
}
EXPORT_SYMBOL_IF_KUNIT(perf_test_worker_call);

KUNIT_DEFINE_ACTION_WRAPPER(release_action, perf_event_release_kernel, struct perf_event *);

/* The "try" functions return errors. The others abort the test on one. */
struct perf_event *perf_test_try(struct kunit *test, struct perf_event_attr *attr, int cpu,
				 struct task_struct *task, struct perf_event *leader)
{
	struct perf_event *event;

	event = perf_event_create_group_kernel_counters(attr, cpu, task, leader, NULL, NULL);
	if (!IS_ERR(event))
		KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, release_action, event), 0);

	return event;
}
EXPORT_SYMBOL_IF_KUNIT(perf_test_try);

/* Add a sibling, on the task and CPU of @leader. */
struct perf_event *perf_test_try_join(struct kunit *test, struct perf_event_attr *attr,
				      struct perf_event *leader)
{
	return perf_test_try(test, attr, leader->cpu, leader->hw.target, leader);
}
EXPORT_SYMBOL_IF_KUNIT(perf_test_try_join);

static struct perf_event *assert_created(struct kunit *test, struct perf_event *event)
{
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, event);
	return event;
}

struct perf_event *perf_test_join(struct kunit *test, struct perf_event_attr *attr,
				  struct perf_event *leader)
{
	return assert_created(test, perf_test_try_join(test, attr, leader));
}
EXPORT_SYMBOL_IF_KUNIT(perf_test_join);

struct perf_event *perf_test_on_cpu(struct kunit *test, struct perf_event_attr *attr, int cpu)
{
	return assert_created(test, perf_test_try(test, attr, cpu, NULL, NULL));
}
EXPORT_SYMBOL_IF_KUNIT(perf_test_on_cpu);

struct perf_event *perf_test_on_task(struct kunit *test, struct perf_event_attr *attr,
				     struct task_struct *task)
{
	return assert_created(test, perf_test_try(test, attr, -1, task, NULL));
}
EXPORT_SYMBOL_IF_KUNIT(perf_test_on_task);

/* Make a leader on the test's own CPU. */
struct perf_event *perf_test_event(struct kunit *test, struct perf_event_attr *attr)
{
	return perf_test_on_cpu(test, attr, perf_test_cpu());
}
EXPORT_SYMBOL_IF_KUNIT(perf_test_event);

/* Give @leader two enabled mock siblings. */
struct perf_test_group perf_test_group(struct kunit *test, struct perf_event *leader)
{
	struct perf_event_attr *attr = MOCK_ATTR(test, .inherit = leader->attr.inherit);
	struct perf_test_group group = { .leader = leader };

	group.a = perf_test_join(test, attr, leader);
	group.b = perf_test_join(test, attr, leader);
	return group;
}
EXPORT_SYMBOL_IF_KUNIT(perf_test_group);

/* Use up the mock counters of the test's CPU with a pinned group. */
void perf_test_take_counters(struct kunit *test, struct perf_event *events[MOCK_NR_COUNTERS])
{
	events[0] = perf_test_event(test, MOCK_ATTR(test, .pinned = 1));
	for (int i = 1; i < MOCK_NR_COUNTERS; i++)
		events[i] = perf_test_join(test, MOCK_ATTR(test), events[0]);
}
EXPORT_SYMBOL_IF_KUNIT(perf_test_take_counters);

void perf_test_release(struct kunit *test, struct perf_event *event)
{
	kunit_release_action(test, release_action, event);
}
EXPORT_SYMBOL_IF_KUNIT(perf_test_release);

MODULE_DESCRIPTION("Mock PMU and fixtures for the perf KUnit tests");
MODULE_LICENSE("GPL");
