// SPDX-License-Identifier: GPL-2.0
/* spin ROUNDS CALLS: call a loop of two instructions a round, and loop outside it too. */
#include <stdlib.h>

__attribute__((noipa)) void spin(long rounds)
{
	/* The first instruction takes the probe, so it must not be in the loop. */
	asm volatile("mov x9, %0\n 1: subs x9, x9, #1\n b.ne 1b" : : "r"(rounds) : "x9", "cc");
}

int main(int argc, char **argv)
{
	for (int calls = atoi(argv[2]); calls; calls--)
		spin(atol(argv[1]));
	for (long rounds = atol(argv[1]); rounds; rounds--)
		asm volatile("");
}
