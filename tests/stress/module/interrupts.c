// SPDX-License-Identifier: GPL-2.0
/*
 * Interrupts and NMIs at random places, and changes of the running CPU.
 *
 * QEMU runs all x86 CPUs on one thread, and left alone lets each run for 100 ms.
 * It turns to the next at a PAUSE, and when any CPU gets an interrupt.
 */
#include <linux/cpuhotplug.h>
#include <linux/hash.h>
#include <linux/hrtimer.h>

#include "stress.h"

#define CREATE_TRACE_POINTS
#include "stress_trace.h"

EXPORT_TRACEPOINT_SYMBOL_GPL(stress_enter);

#define MAX_DELAY_NS		(300 * NSEC_PER_USEC)
#define LOCKS_PER_HANDOVER	16

static uint period;
module_param(period, uint, 0);

static DEFINE_PER_CPU(struct hrtimer, timer);
static DEFINE_PER_CPU(struct perf_event *, cycles);
static DEFINE_PER_CPU(u64, draws);
static struct tracepoint *lock_tracepoint;
static int hotplug_state;

/* For any context. */
static u32 draw(u32 limit)
{
	u64 x = this_cpu_add_return(draws, GOLDEN_RATIO_64);

	return hash_64(x ^ x >> 29, 32) % limit;
}

static void interrupt(void)
{
	u64 weight = in_nmi() ? STRESS_NMI_WEIGHT : 1;

	trace_stress_enter(weight);
	cpu_relax();
	trace_stress_leave(weight);
}

static enum hrtimer_restart timer_expired(struct hrtimer *timer)
{
	interrupt();
	return HRTIMER_NORESTART;
}

/* A periodic timer could leave a slow machine no time for anything else. */
void stress_interrupt_soon(void)
{
	guard(preempt)();

	if (!hrtimer_active(this_cpu_ptr(&timer)))
		hrtimer_start(this_cpu_ptr(&timer), draw(MAX_DELAY_NS),
			      HRTIMER_MODE_REL_PINNED_HARD);
}
EXPORT_SYMBOL_GPL(stress_interrupt_soon);

static void overflowed(struct perf_event *event, struct perf_sample_data *data,
		       struct pt_regs *regs)
{
	stress_tally(KIND_OVERFLOW);
	interrupt();
}

/* Without a core PMU the test runs on, and fails in the end for lack of overflows. */
static int cpu_comes(unsigned int cpu)
{
	struct perf_event_attr attr = {
		.type		= PERF_TYPE_HARDWARE,
		.size		= sizeof(attr),
		.config		= PERF_COUNT_HW_CPU_CYCLES,
		.sample_period	= period + draw(period),
		.pinned		= 1,
	};

	per_cpu(cycles, cpu) = perf_event_create_kernel_counter(&attr, cpu, NULL, overflowed, NULL);
	return 0;
}

static int cpu_goes(unsigned int cpu)
{
	if (!IS_ERR(per_cpu(cycles, cpu)))
		perf_event_release_kernel(per_cpu(cycles, cpu));
	return 0;
}

/* Races hide just before a lock is taken, with interrupts on or off. */
static void before_lock(void *data, struct lockdep_map *lock, unsigned int subclass, int trylock,
			int read, int check, struct lockdep_map *next, unsigned long ip)
{
	static int last_cpu;

	if (xchg(&last_cpu, raw_smp_processor_id()) != raw_smp_processor_id())
		stress_tally(KIND_HANDOVER);
	if (!draw(LOCKS_PER_HANDOVER))
		cpu_relax();
}

static void hook_locks(struct tracepoint *tracepoint, void *unused)
{
	if (!strcmp(tracepoint->name, "lock_acquire") &&
	    !tracepoint_probe_register(tracepoint, before_lock, NULL))
		lock_tracepoint = tracepoint;
}

int stress_interrupts_start(u64 seed)
{
	int cpu;

	for_each_possible_cpu(cpu) {
		per_cpu(draws, cpu) = seed * STRESS_CPUS + cpu;
		hrtimer_setup(per_cpu_ptr(&timer, cpu), timer_expired, CLOCK_MONOTONIC,
			      HRTIMER_MODE_REL_PINNED_HARD);
	}

	hotplug_state = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "stress", cpu_comes, cpu_goes);
	if (hotplug_state < 0)
		return hotplug_state;

	for_each_kernel_tracepoint(hook_locks, NULL);
	return 0;
}

void stress_interrupts_stop(void)
{
	int cpu;

	if (lock_tracepoint)
		tracepoint_probe_unregister(lock_tracepoint, before_lock, NULL);
	cpuhp_remove_state(hotplug_state);
	for_each_possible_cpu(cpu)
		hrtimer_cancel(per_cpu_ptr(&timer, cpu));
	tracepoint_synchronize_unregister();
}
