/* SPDX-License-Identifier: GPL-2.0 */
#include <unistd.h>

#define NOINLINE __attribute__((noipa))

static NOINLINE void work(int n)
{
	while (n--)
		getppid();
}

void call_twin(void);
void in_library(void);
