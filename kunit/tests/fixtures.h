/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KERNEL_EVENTS_TESTS_FIXTURES_H
#define _KERNEL_EVENTS_TESTS_FIXTURES_H

#include <kunit/test.h>
#include <linux/kthread.h>
#include <linux/perf_event.h>

#include "mock_pmu.h"

/* The variable arguments are initialisers for further attributes. */
#define PERF_TEST_ATTR(pmu_type, ...)					\
	(&(struct perf_event_attr) {					\
		.type = (pmu_type),					\
		.size = sizeof(struct perf_event_attr),			\
		__VA_ARGS__						\
	})
#define MOCK_ATTR(test, ...)						\
	PERF_TEST_ATTR(perf_test_mock(test)->pmu.type, __VA_ARGS__)
#define DUMMY_ATTR(...)							\
	PERF_TEST_ATTR(PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_DUMMY, __VA_ARGS__)

#define PERF_EXPECT_ERR(test, ptr, err)					\
	KUNIT_EXPECT_EQ(test, PTR_ERR_OR_ZERO(ptr), err)

#define PERF_EXPECT_NEAR(test, got, want, slack)				\
	do {									\
		u64 __got = (got), __want = (want);				\
										\
		KUNIT_EXPECT_LE_MSG(test, abs_diff(__got, __want), slack,	\
				    "%s is %llu, not %llu", #got, __got, __want); \
	} while (0)

struct perf_test_group {
	struct perf_event	*leader;
	struct perf_event	*a;
	struct perf_event	*b;
};

/* The PMU that perf_test_init() made. */
static inline struct mock_pmu *perf_test_mock(struct kunit *test)
{
	return test->priv;
}

static inline void perf_test_tick(struct kunit *test, u64 ticks)
{
	mock_pmu_tick(perf_test_mock(test), ticks);
}

/* The CPU that perf_test_init() binds the test to. */
static inline int perf_test_cpu(void)
{
	return cpumask_first(cpu_online_mask);
}

static inline u64 perf_test_count(struct perf_event *event)
{
	u64 enabled, running;

	return perf_event_read_value(event, &enabled, &running);
}

/* Make @event look like one whose creator in user space has exited. */
static inline void perf_test_disown(struct perf_event *event)
{
	event->owner = NULL;
}

static inline struct perf_event *perf_test_coexist(struct kunit *test, struct perf_event *event)
{
	KUNIT_ASSERT_EQ(test, perf_event_set_coexist(event), 0);
	return event;
}

int perf_test_init(struct kunit *test);
int perf_test_other_cpu(struct kunit *test);
void perf_test_replug_cpu(struct kunit *test, int cpu);
void perf_test_let_time_pass(void);

struct kthread_worker *perf_test_worker(struct kunit *test);
void perf_test_worker_exit(struct kunit *test, struct kthread_worker *worker);
void perf_test_worker_call(struct kthread_worker *worker, void (*func)(void *), void *data);

struct perf_event *perf_test_try(struct kunit *test, struct perf_event_attr *attr, int cpu,
				 struct task_struct *task, struct perf_event *leader);
struct perf_event *perf_test_try_join(struct kunit *test, struct perf_event_attr *attr,
				      struct perf_event *leader);
struct perf_event *perf_test_join(struct kunit *test, struct perf_event_attr *attr,
				  struct perf_event *leader);
struct perf_event *perf_test_on_cpu(struct kunit *test, struct perf_event_attr *attr, int cpu);
struct perf_event *perf_test_on_task(struct kunit *test, struct perf_event_attr *attr,
				     struct task_struct *task);
struct perf_event *perf_test_event(struct kunit *test, struct perf_event_attr *attr);
struct perf_test_group perf_test_group(struct kunit *test, struct perf_event *leader);
void perf_test_take_counters(struct kunit *test, struct perf_event *events[MOCK_NR_COUNTERS]);
void perf_test_release(struct kunit *test, struct perf_event *event);

#endif /* _KERNEL_EVENTS_TESTS_FIXTURES_H */
