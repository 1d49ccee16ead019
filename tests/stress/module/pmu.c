// SPDX-License-Identifier: GPL-2.0
/*
 * A PMU that counts stress_tick(), and checks how the core calls it. Unlike the
 * KUnit mock it can be read from an NMI. It leaves pmu::module unset, so that
 * it can be unloaded under its events.
 *
 * The slots register is the count plus hw.config. The metrics register is
 * hw.last_tag, and only holds its value.
 */
#include "stress.h"

#define SCARCE_COUNTERS	2

struct cpu_state {
	int		disabled;
	int		added;
	int		scarce;
	unsigned int	txn;
};

static DEFINE_PER_CPU(struct cpu_state, state);
static atomic_t live;

static void require_local(struct perf_event *event)
{
	stress_require(irqs_disabled() && event->oncpu == smp_processor_id(),
		       "the event is on CPU %d", event->oncpu);
}

static void stress_destroy(struct perf_event *event)
{
	atomic_dec(&live);
}

static int stress_event_init(struct perf_event *event)
{
	if (event->attr.type != STRESS_PMU)
		return -ENOENT;
	if (is_sampling_event(event))
		return -EINVAL;

	if (event->attr.config1 & STRESS_COEXIST)
		event->event_caps |= PERF_EV_CAP_COEXIST;
	event->hw.state = PERF_HES_STOPPED | PERF_HES_UPTODATE;
	event->destroy = stress_destroy;
	atomic_inc(&live);
	return 0;
}

static void stress_read(struct perf_event *event)
{
	u64 now = this_cpu_read(stress_counter), before;

	require_local(event);
	if (event->hw.state & PERF_HES_UPTODATE)
		return;

	before = local64_xchg(&event->hw.prev_count, now);
	/* Let the other CPUs run while the ticks are neither here nor there. */
	cpu_relax();
	local64_add((now - before) * event->attr.config, &event->count);
}

static void stress_start(struct perf_event *event, int flags)
{
	require_local(event);
	if (event->hw.state & PERF_HES_UPTODATE)
		local64_set(&event->hw.prev_count, this_cpu_read(stress_counter));
	barrier();
	event->hw.state = 0;
}

static void stress_stop(struct perf_event *event, int flags)
{
	event->hw.state |= PERF_HES_STOPPED;
	if (flags & PERF_EF_UPDATE) {
		stress_read(event);
		event->hw.state |= PERF_HES_UPTODATE;
	}
}

static int stress_add(struct perf_event *event, int flags)
{
	struct cpu_state *cpu = this_cpu_ptr(&state);
	bool scarce = event->attr.config1 & STRESS_SCARCE;

	if (cpu->scarce + scarce > SCARCE_COUNTERS)
		return -EAGAIN;

	cpu->scarce += scarce;
	cpu->added++;
	if (flags & PERF_EF_START)
		stress_start(event, PERF_EF_RELOAD);
	return 0;
}

static void stress_del(struct perf_event *event, int flags)
{
	stress_stop(event, PERF_EF_UPDATE);
	__this_cpu_sub(state.scarce, !!(event->attr.config1 & STRESS_SCARCE));
	__this_cpu_dec(state.added);
}

static void stress_disable(struct pmu *pmu)
{
	this_cpu_inc(state.disabled);
}

static void stress_enable(struct pmu *pmu)
{
	this_cpu_dec(state.disabled);
}

static void stress_start_txn(struct pmu *pmu, unsigned int type)
{
	unsigned int open = this_cpu_xchg(state.txn, type);

	stress_require(!open, "transaction %u inside %u", type, open);
}

static void stress_cancel_txn(struct pmu *pmu)
{
	stress_require(this_cpu_xchg(state.txn, 0), "no transaction to end");
}

static int stress_commit_txn(struct pmu *pmu)
{
	stress_cancel_txn(pmu);
	return 0;
}

static int topdown_update(struct perf_event *leader)
{
	lockdep_assert_held(&leader->ctx->lock);
	stress_require(leader->group_leader == leader, "a topdown call");

	if (leader->state == PERF_EVENT_STATE_ACTIVE) {
		stress_require(this_cpu_read(state.disabled), "a topdown call");
		stress_read(leader);
	}
	return leader->attr.config1 & STRESS_SLOTS ? 0 : -EINVAL;
}

static int stress_topdown_set(struct perf_event *leader, const struct td_metrics *value)
{
	int err = topdown_update(leader);

	if (!err) {
		leader->hw.config = value->slots - local64_read(&leader->count);
		cpu_relax();
		leader->hw.last_tag = value->metric;
	}
	return err;
}

static int stress_topdown_get(struct perf_event *leader, struct td_metrics *value)
{
	int err = topdown_update(leader);

	if (!err) {
		value->slots = leader->hw.config + local64_read(&leader->count);
		value->metric = leader->hw.last_tag;
	}
	return err;
}

static struct pmu pmu = {
	.task_ctx_nr	= perf_hw_context,
	.capabilities	= PERF_PMU_CAP_TOGGLE,
	.event_init	= stress_event_init,
	.pmu_disable	= stress_disable,
	.pmu_enable	= stress_enable,
	.add		= stress_add,
	.del		= stress_del,
	.start		= stress_start,
	.stop		= stress_stop,
	.read		= stress_read,
	.start_txn	= stress_start_txn,
	.commit_txn	= stress_commit_txn,
	.cancel_txn	= stress_cancel_txn,
	.topdown_set	= stress_topdown_set,
	.topdown_get	= stress_topdown_get,
};

static int __init pmu_init(void)
{
	int err = perf_pmu_register(&pmu, "stress", STRESS_PMU);

	if (!err)
		atomic_inc_return(&stress_pmu_epoch);
	return err;
}
module_init(pmu_init);

static void __exit pmu_exit(void)
{
	int cpu;

	atomic_inc_return(&stress_pmu_epoch);
	stress_require(!perf_pmu_unregister(&pmu), "the PMU stays");

	stress_require(!atomic_read(&live), "%d events outlive the PMU", atomic_read(&live));
	for_each_possible_cpu(cpu)
		stress_require(!per_cpu(state.added, cpu), "events are left on CPU %d", cpu);
}
module_exit(pmu_exit);

MODULE_DESCRIPTION("perf stress test: a PMU that comes and goes");
MODULE_LICENSE("GPL");
