// SPDX-License-Identifier: GPL-2.0
/* A function with the name of one in globs.c. */
#include "../regions/scenario.h"

static __whole void namesake(void)
{
	work(2);
}

__whole void namesake_there(void)
{
	namesake();
	namesake();
	work(0);
}
