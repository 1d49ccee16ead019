// SPDX-License-Identifier: GPL-2.0
/* Two functions that the linker folds into one. */
#include "scenario.h"

__whole long pack(long calls)
{
	work(calls);
	return calls * 3;
}

__whole long unpack(long calls)
{
	work(calls);
	return calls * 3;
}

SCENARIO(pack)
{
	pack(1);
	unpack(100);
}
