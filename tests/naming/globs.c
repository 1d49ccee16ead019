// SPDX-License-Identifier: GPL-2.0
/* Families of functions in C. */
#include <signal.h>
#include <stdlib.h>

#include "../regions/scenario.h"

void namesake_there(void);

__whole void fam_one(void)
{
	work(1);
}

__whole void fam_two(void)
{
	work(2);
}

__whole void fam_four(void)
{
	work(4);
}

void fam_two_alias(void) __attribute__((__weak__, __alias__("fam_two")));

/* Not a function. */
int fam_data = 8;

__whole __rare void rarely(void)
{
	work(16);
}

/* With -O2 this has a cold part. */
__whole void fam_split(int rare)
{
	if (rare) {
		rarely();
		work(8);
		rarely();
	}
	work(0);
}

/* With -O2 this is a clone. */
static __attribute__((__noinline__)) void fam_cloned(int unused, long calls)
{
	work(calls);
}

SCENARIO(family)
{
	fam_one();
	fam_two();
	outside();
	fam_two_alias();
	fam_four();
	fam_split(1);
	outside();
	fam_cloned(0, 64);
}

static __whole void namesake(void)
{
	work(1);
}

SCENARIO(namesakes)
{
	namesake();
	outside();
	namesake_there();
}

/* No probe goes on a breakpoint instruction. Nothing calls this. */
#ifdef __x86_64__
#define TRAP "int3"
#else
#define TRAP "brk #0"
#endif
asm(".pushsection .text\n"
	".p2align 4\n"
	".globl mixed_trap\n"
	".type mixed_trap, %function\n"
	"mixed_trap: " TRAP "\n"
	"mixed_label: ret\n"
	".size mixed_trap, . - mixed_trap\n"
	".popsection");

__whole void mixed_fine(void)
{
	work(3);
}

SCENARIO(mixed)
{
	mixed_fine();
}

static void on_signal(int number)
{
	work(5);
}

SCENARIO(signalled)
{
	signal(SIGUSR1, on_signal);
	raise(SIGUSR1);
}
