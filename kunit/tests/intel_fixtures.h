/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KERNEL_EVENTS_TESTS_INTEL_FIXTURES_H
#define _KERNEL_EVENTS_TESTS_INTEL_FIXTURES_H

#include "fixtures.h"

#define INTEL_ATTR(code, ...) \
	PERF_TEST_ATTR(PERF_TYPE_RAW, .config = (code), __VA_ARGS__)

#define INTEL_CYCLES		0x003c
#define INTEL_INSTRUCTIONS	0x00c0

#define INTEL_LOOP_INSNS	2

/* Retires INTEL_LOOP_INSNS instructions per round. */
static __always_inline void intel_test_loop(unsigned long rounds)
{
	asm volatile("1:	dec	%0\n"
		     "	jnz	1b\n"
		     : "+r" (rounds) : : "cc", "memory");
}

/* Keep the CPU busy until @condition holds. The limit only ends a failure. */
#define intel_test_loop_until(condition)					\
	do {									\
		unsigned long __limit = jiffies + 20 * HZ;			\
										\
		while (!(condition) && time_before(jiffies, __limit))		\
			intel_test_loop(1000);					\
	} while (0)

bool intel_test_on_model(void);
int intel_test_init(struct kunit *test);
struct perf_event *intel_test_sampler(struct kunit *test, struct perf_event *leader,
				      perf_overflow_handler_t handler, void *context);

#define INTEL_SLOTS_ATTR(...)	INTEL_ATTR(INTEL_TD_SLOTS, __VA_ARGS__)
#define INTEL_METRIC_ATTR(metric, ...) \
	INTEL_ATTR(INTEL_TD_METRIC_RETIRING + ((metric) << 8), __VA_ARGS__)

int intel_test_nr_metrics(struct kunit *test, int cpu);
void intel_test_spend_slots(const u64 *work, int nr, u64 scale);
u64 intel_test_topdown_writes(void);

#endif /* _KERNEL_EVENTS_TESTS_INTEL_FIXTURES_H */
