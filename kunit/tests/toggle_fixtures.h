/* SPDX-License-Identifier: GPL-2.0 */
/* Members of gates, their hits and child tasks, for suites that are built in. */
#ifndef _KERNEL_EVENTS_TESTS_TOGGLE_FIXTURES_H
#define _KERNEL_EVENTS_TESTS_TOGGLE_FIXTURES_H

#include <linux/sched/signal.h>
#include <linux/sched/task.h>

#include "../toggle.h"
#include "fixtures.h"

/* Software events that a kernel thread does not cause by itself. */
#define HIT_ON		PERF_COUNT_SW_ALIGNMENT_FAULTS
#define HIT_ON2		PERF_COUNT_SW_PAGE_FAULTS_MIN
#define HIT_OFF		PERF_COUNT_SW_EMULATION_FAULTS
#define HIT_WORK	PERF_COUNT_SW_PAGE_FAULTS_MAJ

#define SW_ATTR(id, ...) \
	PERF_TEST_ATTR(PERF_TYPE_SOFTWARE, .config = (id), __VA_ARGS__)

static inline void hit_many(u32 id, u64 nr)
{
	struct pt_regs regs = {};

	perf_fetch_caller_regs(&regs);
	__perf_sw_event(id, nr, &regs, 0);
}

static inline void hit(u32 id)
{
	hit_many(id, 1);
}

static inline void work(u64 nr)
{
	hit_many(HIT_WORK, nr);
}

/*
 * Kernel creators are refused toggle flags, so add them afterwards and link
 * the event as perf_event_open() does. Without a @peer it gets a new gate.
 */
static inline struct perf_event *task_member(struct kunit *test, struct task_struct *task,
					     struct perf_event_attr *attr, u32 flags,
					     struct perf_event *peer)
{
	struct perf_event *event;
	int err;

	attr->disabled = 1;
	event = perf_test_on_task(test, attr, task);
	event->attr.toggle_flags = flags | (peer ? PERF_TOGGLE_JOIN : 0);

	perf_toggle_prepare(event);
	mutex_lock(&event->ctx->mutex);
	err = perf_toggle_attach(event, event->ctx, peer);
	mutex_unlock(&event->ctx->mutex);
	KUNIT_ASSERT_EQ(test, err, 0);

	/* The event was stamped by its context's clock, and now has the gate's. */
	event->tstamp = 0;
	perf_event_enable(event);
	return event;
}

static inline struct perf_event *member(struct kunit *test, struct perf_event_attr *attr, u32 flags,
					struct perf_event *peer)
{
	return task_member(test, current, attr, flags, peer);
}

struct child {
	void	(*func)(void *data);
	void	*data;
};

static inline int child_main(void *data)
{
	struct child *child = data;

	child->func(child->data);
	kthread_exit(0);
}

/* Fork, run @func in the child and wait. A child must expect and not assert. */
static inline void run_child(struct kunit *test, void (*func)(void *), void *data,
			     unsigned long flags)
{
	struct child child = { func, data };
	int status;
	pid_t pid;

	/* Kernel threads ignore SIGCHLD, and so have nothing to wait for. */
	kernel_sigaction(SIGCHLD, SIG_DFL);
	pid = kernel_thread(child_main, &child, "perf_kunit_child", flags | SIGCHLD);
	KUNIT_EXPECT_GT(test, pid, 0);
	if (pid > 0)
		KUNIT_EXPECT_EQ(test, kernel_wait(pid, &status), pid);
}

#endif /* _KERNEL_EVENTS_TESTS_TOGGLE_FIXTURES_H */
