// SPDX-License-Identifier: GPL-2.0
/*
 * The range of the scenario NAME is from the line with "<NAME" in a comment to
 * that with "NAME>". No two calls are alike, lest the compiler merge them.
 */
#include <pthread.h>
#include <setjmp.h>

#include "parts.h"

SCENARIO(straight)
{
	outside();
	work(1);		/* <straight */
	work(2);		/* straight> */
	outside();
}

SCENARIO(body)
{
	for (long i = opaque(5); i; i--) {
		work(1);	/* <body> */
		outside();
	}
}

SCENARIO(loop)
{
	outside();
	for (long i = opaque(5); i; i--)	/* <loop */
		work(1);			/* loop> */
	outside();
}

SCENARIO(resumed)
{
	for (long i = opaque(3); i; i--) {	/* <resumed */
		work(1);			/* resumed> */
		outside();
	}
}

static __whole void leave(long how)
{
	outside();
	work(1);		/* <exits */
	if (how == 1)
		return;
	if (how == 2)
		goto out;
	work(2);		/* exits> */
	outside();
out:
	outside();
}

SCENARIO(exits)
{
	for (int how = 0; how < 3; how++)
		leave(how);
}

static __whole void choose(long value)
{
	switch (value) {
	case 0:
		outside();
		fallthrough;
	case 1:
		work(1);	/* <cases */
		fallthrough;
	case 2:
		work(2);
		break;
	case 3:
		work(4);	/* cases> */
		fallthrough;
	case 4 ... 5:
		work(100);
		fallthrough;
	case 6:
		work(101);
		fallthrough;
	case 7:
		work(102);
		fallthrough;
	case 8:
		work(103);
		fallthrough;
	case 9:
		work(104);
		fallthrough;
	case 10:
		work(105);
		fallthrough;
	case 11:
		work(106);
		fallthrough;
	case 12:
		work(107);
	}
	outside();
}

SCENARIO(cases)
{
	for (int value = 0; value < 5; value++)
		choose(value);
}

/* The jump is inside, and leads to cases that are not. */
static __whole void dispatch(long value)
{
	work(1);		/* <table */
	switch (value) {
	case 0:
		work(2);	/* table> */
		fallthrough;
	case 1:
		work(100);
		fallthrough;
	case 2:
		work(101);
		fallthrough;
	case 3:
		work(102);
		fallthrough;
	case 4:
		work(103);
		fallthrough;
	case 5:
		work(104);
		fallthrough;
	case 6:
		work(105);
		fallthrough;
	case 7:
		work(106);
		fallthrough;
	case 8:
		work(107);
		fallthrough;
	case 9:
		work(108);
		fallthrough;
	case 10:
		work(109);
		fallthrough;
	case 11:
		work(110);
	}
	outside();
}

SCENARIO(table)
{
	dispatch(0);
	dispatch(10);
	dispatch(11);
}

static __whole void recurse(long depth)
{
	if (!depth)
		return;
	work(1);
	recurse(depth - 1);	/* <recursion> */
	work(2);
}

SCENARIO(recursion)
{
	recurse(30);
}

static __whole void tail_call(void)
{
	outside();
	work(3);		/* <tail> */
}

SCENARIO(tail)
{
	tail_call();
	outside();
}

static __whole void second(void);

/* The callee's part ends before the caller's does, and at -O2 has the same stack pointer. */
static __whole void first(void)
{
	outside();
	second();		/* <several */
}

static __whole void second(void)
{
	work(1);		/* several> */
	work(2);
	opaque(0);
}

SCENARIO(several)
{
	first();
	outside();
}

static jmp_buf landing;

static __whole void jump(void)
{
	work(1);
	longjmp(landing, 1);
}

SCENARIO(jump_out)
{
	if (setjmp(landing)) {
		outside();
		return;
	}
	jump();			/* <jump_out> */
	work(100);
}

SCENARIO(jump_in)
{
	if (setjmp(landing)) {	/* <jump_in */
		work(2);
		return;
	}			/* jump_in> */
	jump();
	outside();
}

static __whole void jump_past(void)
{
	jump();			/* <past> */
	work(100);
}

SCENARIO(past)
{
	if (!setjmp(landing))
		jump_past();
	outside();
}

static __whole __rare void seldom(long calls)
{
	work(calls);
}

static __whole void branch(long rare)
{
	work(1);		/* <cold */
	if (rare) {
		seldom(2);
		work(4);	/* cold> */
		seldom(100);
	}
	outside();
}

SCENARIO(cold)
{
	branch(0);
	branch(1);
}

SCENARIO(frame)
{
	char array[opaque(100)];

	outside();
	work(3);		/* <frame> */
	opaque((long)array);
	outside();
}

SCENARIO(calls_inlined)
{
	outside();
	in_header();		/* <calls_inlined> */
	outside();
}

static __inlined void partly(void)
{
	outside();
	work(2);		/* <in_inlined> */
	outside();
}

SCENARIO(in_inlined)
{
	partly();
	partly();
}

static void *in_thread(void *unused)
{
	outside();
	work(2);		/* <line_threads> */
	outside();
	return unused;
}

SCENARIO(line_threads)
{
	pthread_t threads[4];

	for (int i = 0; i < 4; i++)
		pthread_create(&threads[i], NULL, in_thread, NULL);
	for (int i = 0; i < 4; i++)
		pthread_join(threads[i], NULL);
}

static __inlined void namesake(void)
{
	work(1);
}

SCENARIO(header_too)
{
	in_header();
	namesake();
}

/* <nothing> */
