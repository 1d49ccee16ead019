// SPDX-License-Identifier: GPL-2.0
/*
 * Topdown registers for the mock PMU, after Intel's: one counts pipeline slots,
 * and the other has a byte per metric with its share of them, in 255ths.
 *
 * Reading a count clears both. Nothing else does, so a group that is scheduled
 * in finds what the previous one left there.
 */
#include <kunit/visibility.h>
#include <linux/math64.h>
#include <linux/smp.h>

#include "mock_pmu.h"

/* What @regs hold for the event of the given kind. */
static u64 mock_td_value(const struct td_metrics *regs, unsigned int kind)
{
	u8 share;

	if (kind == MOCK_SLOTS)
		return regs->slots;

	share = regs->metric >> (kind - MOCK_METRIC(0)) * BITS_PER_BYTE;
	return div_u64(regs->slots * share, U8_MAX);
}

/* Credit the events on @cpu with what the registers gained over the baseline. */
static void mock_td_update(struct mock_cpu *cpu)
{
	struct mock_event *me;

	if (!cpu->slots)
		return;

	list_for_each_entry(me, &cpu->events, entry) {
		unsigned int kind = me->event->attr.config2;

		if (kind)
			local64_add(mock_td_value(&cpu->regs, kind) -
				    mock_td_value(&cpu->slots->baseline, kind),
				    &me->event->count);
	}
	cpu->slots->baseline = cpu->regs;
}

static void mock_td_load(struct mock_cpu *cpu, const struct td_metrics *value)
{
	mock_td_update(cpu);
	cpu->regs = *value;
	cpu->slots->baseline = *value;
}

void mock_topdown_add(struct mock_cpu *cpu, struct mock_event *me)
{
	mock_td_update(cpu);
	if (me->event->attr.config2 == MOCK_SLOTS) {
		cpu->slots = me;
		cpu->regs = me->baseline;
	}
}

void mock_topdown_del(struct mock_cpu *cpu, struct mock_event *me)
{
	mock_td_update(cpu);
	if (cpu->slots == me)
		cpu->slots = NULL;
}

void mock_topdown_read(struct mock_cpu *cpu, struct mock_event *me)
{
	if (me->event->attr.config2 && cpu->slots)
		mock_td_load(cpu, &(struct td_metrics){});
}

/* Check what the core promises to both callbacks, then the group. */
static int mock_td_check(struct perf_event *leader)
{
	struct mock_pmu *mock = to_mock_pmu(leader->pmu);

	lockdep_assert_held(&leader->ctx->lock);
	mock_require(mock, irqs_disabled(), "topdown call with interrupts on");
	mock_require(mock, leader->group_leader == leader, "topdown call for a sibling");

	if (leader->state == PERF_EVENT_STATE_ACTIVE) {
		mock_require(mock, leader->oncpu == raw_smp_processor_id(),
			     "topdown call on the wrong CPU");
		mock_require(mock, raw_cpu_ptr(mock->cpus)->disabled,
			     "topdown call on a running PMU");
	}

	return leader->attr.config2 == MOCK_SLOTS && leader->nr_siblings ? 0 : -EINVAL;
}

static int mock_topdown_set(struct perf_event *leader, const struct td_metrics *value)
{
	struct mock_pmu *mock = to_mock_pmu(leader->pmu);
	struct mock_event *me = leader->pmu_private;
	int err = mock_td_check(leader);

	if (err)
		return err;

	if (value->slots >= MOCK_SLOTS_LIMIT ||
	    value->metric >> MOCK_NR_METRICS * BITS_PER_BYTE)
		return -EINVAL;

	if (leader->state == PERF_EVENT_STATE_ACTIVE) {
		mock_td_load(per_cpu_ptr(mock->cpus, leader->oncpu), value);
		atomic_inc(&mock->reg_loads);
	} else {
		me->baseline = *value;
	}
	return 0;
}

static int mock_topdown_get(struct perf_event *leader, struct td_metrics *value)
{
	struct mock_pmu *mock = to_mock_pmu(leader->pmu);
	struct mock_event *me = leader->pmu_private;
	int err = mock_td_check(leader);

	if (err)
		return err;

	if (leader->state == PERF_EVENT_STATE_ACTIVE)
		*value = per_cpu_ptr(mock->cpus, leader->oncpu)->regs;
	else
		*value = me->baseline;
	return 0;
}

/* Give @mock the topdown callbacks. It must have no events yet. */
void mock_topdown_enable(struct mock_pmu *mock)
{
	mock->pmu.topdown_set = mock_topdown_set;
	mock->pmu.topdown_get = mock_topdown_get;
}
EXPORT_SYMBOL_IF_KUNIT(mock_topdown_enable);

struct mock_td_work {
	struct mock_pmu	*mock;
	const u64	*slots;
};

static void mock_td_run_cpu(void *data)
{
	struct mock_td_work *work = data;
	struct mock_cpu *cpu = this_cpu_ptr(work->mock->cpus);
	struct td_metrics regs = { .slots = cpu->regs.slots };
	int i;

	if (cpu->disabled || !cpu->slots)
		return;

	for (i = 0; i < MOCK_NR_METRICS; i++)
		regs.slots += work->slots[i];

	for (i = 0; i < MOCK_NR_METRICS; i++) {
		u64 slots = mock_td_value(&cpu->regs, MOCK_METRIC(i)) + work->slots[i];

		regs.metric |= div64_u64(slots * U8_MAX, regs.slots) << i * BITS_PER_BYTE;
	}
	cpu->regs = regs;
}

/* Spend so many slots on each metric, on all CPUs where a slots event runs. */
void mock_topdown_run(struct mock_pmu *mock, const u64 slots[MOCK_NR_METRICS])
{
	on_each_cpu(mock_td_run_cpu, &(struct mock_td_work){ mock, slots }, true);
}
EXPORT_SYMBOL_IF_KUNIT(mock_topdown_run);
