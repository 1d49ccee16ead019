// SPDX-License-Identifier: GPL-2.0
#include "app.h"

void in_library(void)
{
	work(11);
}

void alias(void) __attribute__((alias("in_library")));
