// SPDX-License-Identifier: GPL-2.0
/* Counting the guest's instructions. */
#include <time.h>

#include "bench.h"
#include "known_loop.h"

/*
 * Under "-icount shift=0" a nanosecond is an instruction. This meter leaves
 * the PMU to the method under test, but is only right while the CPU is busy.
 */
__u64 clock_meter(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC_RAW, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

/* For work that sleeps: every instruction of the guest's one CPU. */
__u64 cpu_meter(void)
{
	static int fd;

	if (!fd)
		fd = open_event(ATTR(HARDWARE(INSTRUCTIONS), .pinned = 1), -1, 0, -1);
	return read_count(fd);
}

static int compare(const void *a, const void *b)
{
	const __u64 *x = a, *y = b;

	return (*x > *y) - (*x < *y);
}

/* The median leaves out the cold first batch, and those that a timer tick hit. */
double per_call(__u64 (*meter)(void), void (*work)(void), int calls, int batches)
{
	__u64 spent[batches];

	for (int i = 0; i < batches; i++) {
		__u64 start = meter();

		for (int n = calls; n; n--)
			work();
		spent[i] = meter() - start;
	}
	qsort(spent, batches, sizeof(spent[0]), compare);
	return (double)spent[batches / 2] / calls;
}

/* Enough passes to resolve one instruction, yet well within one tick. */
double per_pass(__u64 (*meter)(void), void (*pass)(void))
{
	return per_call(meter, pass, 128, 9);
}

static void short_loop(void)
{
	known_loop(1000);
}

static void long_loop(void)
{
	known_loop(2000);
}

void check_clock_meter(void)
{
	double error = per_pass(clock_meter, long_loop) - per_pass(clock_meter, short_loop) -
		       1000 * LOOP_INSNS;

	if (error < -0.5 || error > 0.5 || nth_cpu(1) >= 0)
		errx(EXIT_FAILURE, "needs a guest with one CPU and -icount shift=0");
}
