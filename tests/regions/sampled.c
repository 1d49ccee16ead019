// SPDX-License-Identifier: GPL-2.0
/* A chain of calls with frame pointers, which a walk of the stack can follow. */
#include <unistd.h>

#include "scenario.h"

static __whole void leaf(void)
{
	getppid();
}

static __whole void callee(void)
{
	leaf();
}

__whole void sampled(void)
{
	callee();
	callee();
}

static __whole void caller(void)
{
	sampled();
	callee();
}

/* It runs when no scenario is named: the samples of outside() would take long to unwind. */
static __attribute__((__constructor__)) void start(int argc, char **argv)
{
	if (argc == 1) {
		callee();
		caller();
		caller();
	}
}
