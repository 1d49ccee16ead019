// SPDX-License-Identifier: GPL-2.0
/* A shared library, or part of a static program. */
#include <unistd.h>

#include "scenario.h"

__whole void in_library(long calls)
{
	while (calls--)
		getppid();
}

static __whole void not_chosen(long calls)
{
}

static __whole void chosen(long calls)
{
	for (long i = 0; i < calls; i++)
		getppid();
}

static volatile int choice = 1;

static void (*resolve(void))(long)
{
	return choice ? chosen : not_chosen;
}

void indirect(long calls) __attribute__((__ifunc__("resolve")));
