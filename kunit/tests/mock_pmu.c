// SPDX-License-Identifier: GPL-2.0
/*
 * A hardware PMU without the hardware. Its counters move only in
 * mock_pmu_tick(), so tests can expect exact values on any machine.
 *
 * It also watches the core. A nested transaction, a call on the wrong CPU or an
 * event left behind fails the test that owns the PMU when that test ends.
 */
#include <kunit/visibility.h>
#include <linux/module.h>
#include <linux/percpu.h>
#include <linux/slab.h>
#include <linux/smp.h>

#include "mock_pmu.h"

#define MOCK_HES_IDLE	(PERF_HES_STOPPED | PERF_HES_UPTODATE)

static struct mock_cpu *mock_this_cpu(struct pmu *pmu)
{
	struct mock_pmu *mock = to_mock_pmu(pmu);

	mock_require(mock, irqs_disabled(), "called with interrupts on");
	return raw_cpu_ptr(mock->cpus);
}

static struct mock_cpu *mock_event_cpu(struct perf_event *event)
{
	mock_require(to_mock_pmu(event->pmu), event->oncpu == raw_smp_processor_id(),
		     "called on the wrong CPU");
	return mock_this_cpu(event->pmu);
}

static __printf(2, 3) void mock_log(struct mock_cpu *cpu, const char *fmt, ...)
{
	size_t len = strlen(cpu->log);
	va_list args;

	va_start(args, fmt);
	vsnprintf(cpu->log + len, sizeof(cpu->log) - len, fmt, args);
	va_end(args);
}

static void mock_run_hook(struct mock_hook *hook)
{
	struct mock_hook once = *hook;

	if (once.func) {
		hook->func = NULL;
		once.func(once.data);
	}
}

static u64 mock_rate(struct perf_event *event)
{
	return event->attr.config ?: 1;
}

static bool mock_needs_counter(struct pmu *pmu, struct perf_event *event)
{
	/* Slots and metrics have registers of their own. */
	if (event->attr.config2)
		return false;

	return event->pmu == pmu;
}

/* Members of other PMUs pass: refusing them is up to the core. */
static bool mock_group_fits(struct perf_event *event)
{
	struct perf_event *sibling, *leader = event->group_leader;
	struct pmu *pmu = event->pmu;
	int nr;

	if (leader == event)
		return true;

	nr = mock_needs_counter(pmu, leader) + mock_needs_counter(pmu, event);
	for_each_sibling_event(sibling, leader)
		nr += mock_needs_counter(pmu, sibling);

	return nr <= MOCK_NR_COUNTERS;
}

static void mock_event_destroy(struct perf_event *event)
{
	atomic_dec(&to_mock_pmu(event->pmu)->live);
	kfree(event->pmu_private);
}

static int mock_event_init(struct perf_event *event)
{
	struct mock_pmu *mock = to_mock_pmu(event->pmu);
	struct mock_event *me;

	if (event->attr.type != event->pmu->type)
		return -ENOENT;

	atomic_inc(&mock->inits);
	if (!mock_group_fits(event))
		return -EINVAL;

	me = kzalloc_obj(*me);
	if (!me)
		return -ENOMEM;

	me->event = event;
	event->pmu_private = me;
	event->destroy = mock_event_destroy;
	event->hw.state = MOCK_HES_IDLE;
	event->event_caps |= event->attr.config1;
	atomic_inc(&mock->live);
	return 0;
}

static void mock_update(struct perf_event *event)
{
	struct mock_event *me = event->pmu_private;

	local64_add(me->pending, &event->count);
	me->pending = 0;
}

static void mock_start(struct perf_event *event, int flags)
{
	struct mock_cpu *cpu = mock_event_cpu(event);

	mock_log(cpu, "start(%llu) ", mock_rate(event));
	mock_require(to_mock_pmu(event->pmu), cpu->disabled, "start() on a running PMU");
	event->hw.state = 0;
}

static void mock_stop(struct perf_event *event, int flags)
{
	mock_log(mock_event_cpu(event), "stop(%llu) ", mock_rate(event));
	event->hw.state |= PERF_HES_STOPPED;
	if (flags & PERF_EF_UPDATE) {
		mock_update(event);
		event->hw.state |= PERF_HES_UPTODATE;
	}
}

static int mock_add(struct perf_event *event, int flags)
{
	struct mock_pmu *mock = to_mock_pmu(event->pmu);
	struct mock_cpu *cpu = mock_event_cpu(event);
	struct mock_event *me = event->pmu_private;

	mock_require(mock, cpu->txn == PERF_PMU_TXN_ADD, "add() outside a transaction");
	mock_run_hook(&mock->add_hook);
	mock_topdown_add(cpu, me);
	list_add_tail(&me->entry, &cpu->events);
	atomic_inc(&mock->added);

	if (flags & PERF_EF_START)
		mock_start(event, PERF_EF_RELOAD);
	return 0;
}

static void mock_del(struct perf_event *event, int flags)
{
	struct mock_pmu *mock = to_mock_pmu(event->pmu);
	struct mock_cpu *cpu = mock_event_cpu(event);
	struct mock_event *me = event->pmu_private;

	mock_require(mock, cpu->disabled, "del() on a running PMU");
	mock_topdown_del(cpu, me);
	mock_stop(event, PERF_EF_UPDATE);
	list_del(&me->entry);
	atomic_dec(&mock->added);
}

static void mock_read(struct perf_event *event)
{
	struct mock_pmu *mock = to_mock_pmu(event->pmu);
	struct mock_cpu *cpu = mock_event_cpu(event);
	struct mock_event *me = event->pmu_private;
	u64 delta = me->pending;

	mock_require(mock, cpu->txn != PERF_PMU_TXN_ADD, "read() while events are added");
	mock_log(cpu, "read(%llu) ", mock_rate(event));

	/* Like a driver, have the counts neither here nor there for a moment. */
	me->pending = 0;
	mock_run_hook(&mock->read_hook);
	local64_add(delta, &event->count);

	mock_topdown_read(cpu, event->pmu_private);
	mock_update(event);
}

static void mock_pmu_disable(struct pmu *pmu)
{
	mock_this_cpu(pmu)->disabled++;
}

static void mock_pmu_enable(struct pmu *pmu)
{
	mock_this_cpu(pmu)->disabled--;
}

static void mock_start_txn(struct pmu *pmu, unsigned int type)
{
	struct mock_cpu *cpu = mock_this_cpu(pmu);

	mock_log(cpu, "txn(%s) ", type == PERF_PMU_TXN_READ ? "read" : "add");
	mock_require(to_mock_pmu(pmu), !cpu->txn, "nested transaction");
	cpu->txn = type;
}

static void mock_end_txn(struct pmu *pmu)
{
	struct mock_cpu *cpu = mock_this_cpu(pmu);

	mock_require(to_mock_pmu(pmu), cpu->txn, "no transaction to end");
	cpu->txn = 0;
}

static int mock_commit_txn(struct pmu *pmu)
{
	struct mock_cpu *cpu = mock_this_cpu(pmu);
	struct mock_event *me;
	int nr = 0;

	mock_log(cpu, "commit ");
	if (cpu->txn == PERF_PMU_TXN_READ) {
		mock_end_txn(pmu);
		return xchg(&to_mock_pmu(pmu)->read_error, 0);
	}

	list_for_each_entry(me, &cpu->events, entry)
		nr += mock_needs_counter(pmu, me->event);

	/* The transaction stays open for the core to cancel. */
	if (nr > MOCK_NR_COUNTERS)
		return -EAGAIN;

	mock_end_txn(pmu);
	return 0;
}

static void mock_cancel_txn(struct pmu *pmu)
{
	mock_log(mock_this_cpu(pmu), "cancel ");
	mock_end_txn(pmu);
}

struct mock_ticks {
	struct mock_pmu	*mock;
	u64		nr;
};

static void mock_tick_cpu(void *data)
{
	struct mock_ticks *ticks = data;
	struct mock_cpu *cpu = this_cpu_ptr(ticks->mock->cpus);
	struct mock_event *me;

	if (cpu->disabled)
		return;

	list_for_each_entry(me, &cpu->events, entry) {
		if (mock_needs_counter(&ticks->mock->pmu, me->event) &&
		    !(me->event->hw.state & PERF_HES_STOPPED))
			me->pending += ticks->nr * mock_rate(me->event);
	}
}

/* Advance the running counters of all CPUs. */
void mock_pmu_tick(struct mock_pmu *mock, u64 ticks)
{
	on_each_cpu(mock_tick_cpu, &(struct mock_ticks){ mock, ticks }, true);
}
EXPORT_SYMBOL_IF_KUNIT(mock_pmu_tick);

/* The log is that of the calling CPU. It names events by their rate. */
const char *mock_pmu_log(struct mock_pmu *mock)
{
	return raw_cpu_ptr(mock->cpus)->log;
}
EXPORT_SYMBOL_IF_KUNIT(mock_pmu_log);

void mock_pmu_clear_log(struct mock_pmu *mock)
{
	raw_cpu_ptr(mock->cpus)->log[0] = '\0';
}
EXPORT_SYMBOL_IF_KUNIT(mock_pmu_clear_log);

KUNIT_DEFINE_ACTION_WRAPPER(mock_unregister_action, perf_pmu_unregister, struct pmu *);

/* Remove the PMU before the test ends, which revokes its events. */
void mock_pmu_unregister(struct mock_pmu *mock)
{
	kunit_release_action(mock->test, mock_unregister_action, &mock->pmu);
}
EXPORT_SYMBOL_IF_KUNIT(mock_pmu_unregister);

static void mock_pmu_destroy(void *data)
{
	struct mock_pmu *mock = data;
	struct kunit *test = mock->test;
	int cpu;

	KUNIT_EXPECT_NULL_MSG(test, mock->fault, "%s", mock->fault);
	KUNIT_EXPECT_EQ(test, atomic_read(&mock->added), 0);
	KUNIT_EXPECT_EQ(test, atomic_read(&mock->live), 0);

	for_each_possible_cpu(cpu) {
		KUNIT_EXPECT_EQ(test, per_cpu_ptr(mock->cpus, cpu)->disabled, 0);
		KUNIT_EXPECT_EQ(test, per_cpu_ptr(mock->cpus, cpu)->txn, 0);
	}
	free_percpu(mock->cpus);
}

/* Register a PMU that lasts until the test ends. */
struct mock_pmu *mock_pmu_create(struct kunit *test, const char *name)
{
	struct mock_pmu *mock;
	int cpu, err;

	mock = kunit_kzalloc(test, sizeof(*mock), GFP_KERNEL);
	KUNIT_ASSERT_NOT_NULL(test, mock);

	mock->test = test;
	mock->cpus = alloc_percpu(struct mock_cpu);
	KUNIT_ASSERT_TRUE(test, mock->cpus);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, mock_pmu_destroy, mock), 0);

	for_each_possible_cpu(cpu)
		INIT_LIST_HEAD(&per_cpu_ptr(mock->cpus, cpu)->events);

	mock->pmu = (struct pmu) {
		.module		= THIS_MODULE,
		.task_ctx_nr	= perf_hw_context,
		.capabilities	= PERF_PMU_CAP_TOGGLE,
		.event_init	= mock_event_init,
		.pmu_disable	= mock_pmu_disable,
		.pmu_enable	= mock_pmu_enable,
		.add		= mock_add,
		.del		= mock_del,
		.start		= mock_start,
		.stop		= mock_stop,
		.read		= mock_read,
		.start_txn	= mock_start_txn,
		.commit_txn	= mock_commit_txn,
		.cancel_txn	= mock_cancel_txn,
	};
	KUNIT_ASSERT_EQ(test, perf_pmu_register(&mock->pmu, name, -1), 0);

	err = kunit_add_action_or_reset(test, mock_unregister_action, &mock->pmu);
	KUNIT_ASSERT_EQ(test, err, 0);
	return mock;
}
EXPORT_SYMBOL_IF_KUNIT(mock_pmu_create);
