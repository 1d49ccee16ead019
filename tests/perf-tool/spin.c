// SPDX-License-Identifier: GPL-2.0
/* spin ROUNDS CALLS: call a loop of two instructions a round. For arm64. */
#include <stdlib.h>

__attribute__((noipa)) void spin(long rounds)
{
	asm volatile("1: subs %0, %0, #1\n b.ne 1b" : "+r"(rounds) : : "cc");
}

int main(int argc, char **argv)
{
	for (int calls = atoi(argv[2]); calls; calls--)
		spin(atol(argv[1]));
}
