// SPDX-License-Identifier: GPL-2.0
#include "app.h"

static NOINLINE void twin(void)
{
	work(4);
}

void call_twin(void)
{
	twin();
}
