/* SPDX-License-Identifier: GPL-2.0 */
/* What stress_base, which stays loaded, offers the modules that come and go. */
#ifndef STRESS_H
#define STRESS_H

#include <linux/module.h>
#include <linux/perf_event.h>

#include "abi.h"

enum stress_kind {
	KIND_CREATE,
	KIND_JOIN,
	KIND_MOVE,
	KIND_ENABLE,
	KIND_DISABLE,
	KIND_COEXIST,
	KIND_RELEASE,
	KIND_READ,
	KIND_READ_STOPPED,
	KIND_READ_REVOKED,
	KIND_READ_UNPLUGGED,
	KIND_GROUP_READ,
	KIND_GROUP_READ_IRQ,
	KIND_GROUP_READ_AGAIN,
	KIND_TOPDOWN_SET,
	KIND_TOPDOWN_GET,
	KIND_MIGRATE,
	KIND_EXACT_GROUP,
	KIND_EXACT_SPLIT,
	KIND_OVERFLOW,
	KIND_GROUP_READ_NMI,
	KIND_HANDOVER,
	NR_KINDS
};

/* The guest runs with panic_on_warn, so the first failure ends the test. */
#define stress_require(condition, fmt, ...) \
	WARN_ONCE(!(condition), "stress: not %s: " fmt "\n", #condition, ##__VA_ARGS__)

/* The PMU's "hardware". Only tasks advance it, never interrupts. */
DECLARE_PER_CPU(u64, stress_counter);
/* The ticks of all CPUs. It is never behind them. */
extern atomic64_t stress_ticks;
/* Odd from after the PMU is registered until before it is unregistered. */
extern atomic_t stress_pmu_epoch;

void stress_tally(enum stress_kind kind);
void stress_tick(void);
void stress_interrupt_soon(void);

int stress_interrupts_start(u64 seed);
void stress_interrupts_stop(void);

#endif /* STRESS_H */
