// SPDX-License-Identifier: GPL-2.0
/* Each scenario has inlined copies of the function that it is named after. */
#include <pthread.h>

#include "parts.h"

static __inlined void both(long calls)
{
	work(calls);
}

SCENARIO(both)
{
	((void (*)(long))opaque((long)both))(2);
	outside();
	both(2);
	outside();
}

static __inlined void adjacent(long calls)
{
	work(calls);
}

SCENARIO(adjacent)
{
	adjacent(1);
	adjacent(2);
	adjacent(4);
	outside();
}

static __inlined void looping(long rounds)
{
	work(1);
	while (rounds--)
		work(2);
}

SCENARIO(looping)
{
	for (long i = opaque(3); i; i--) {
		looping(i);
		outside();
	}
}

static __inlined void last(void)
{
	work(3);
}

static __whole void ends_in_copy(void)
{
	outside();
	last();
}

SCENARIO(last)
{
	ends_in_copy();
	outside();
}

static __whole void host(long depth);

static __inlined void recursive(long depth)
{
	if (depth)
		host(depth - 1);
	work(1);
}

static __whole void host(long depth)
{
	recursive(depth);
	work(2);
}

SCENARIO(recursive)
{
	host(29);
}

/* It has hardly more than an instruction that takes no probe. */
static __inlined long bare_call(void)
{
#ifdef __x86_64__
	long result = SYS_getppid;

	asm volatile ("syscall" : "+a" (result) : : "rcx", "r11");
#else
	register long number asm("x8") = SYS_getppid;
	register long result asm("x0");

	asm volatile ("svc 0" : "=r" (result) : "r" (number));
#endif
	return result;
}

SCENARIO(bare_call)
{
	for (long i = opaque(3); i; i--) {
		bare_call();
		outside();
	}
}

/* On arm64 it starts and ends with an exclusive sequence. */
static __inlined void atomic(long *counter)
{
	__atomic_add_fetch(counter, 1, __ATOMIC_RELAXED);
	work(2);
	__atomic_add_fetch(counter, 1, __ATOMIC_RELAXED);
}

static __whole void count(long *counter)
{
	atomic(counter);
	__atomic_add_fetch(counter, 1, __ATOMIC_RELAXED);
	outside();
}

static void *counting_thread(void *counter)
{
	count(counter);
	return NULL;
}

SCENARIO(atomic)
{
	pthread_t threads[4];
	long counter = 0;

	for (int i = 0; i < 4; i++)
		pthread_create(&threads[i], NULL, counting_thread, &counter);
	for (int i = 0; i < 4; i++)
		pthread_join(threads[i], NULL);
	if (counter != 12)
		__builtin_trap();
}

/* At -O2 the test is inlined, and the rest becomes split.part.0. */
void split(long calls)
{
	if (__builtin_expect(!calls, 1))
		return;
	for (int i = 0; i < 3; i++) {
		work(calls);
		work(calls - 1);
		work(calls + 1);
		work(calls * 2);
		work(calls * 3);
	}
}

SCENARIO(split)
{
	split(opaque(0));
	outside();
	split(opaque(1));
	outside();
	split(opaque(1));
	outside();
}

static __inlined void nest_inner(void)
{
	work(1);
}

static __inlined void nest_outer(void)
{
	nest_inner();
	work(2);
}

static __whole void nest_host(void)
{
	nest_outer();
	work(4);
}

SCENARIO(nest)
{
	nest_host();
	outside();
}

SCENARIO(in_header)
{
	in_header();
	outside();
}

/* lines.c has another. */
static __inlined void namesake(void)
{
	work(2);
}

SCENARIO(namesake)
{
	namesake();
}

static __inlined void missed(void)
{
	work(1);
}

static __inlined void lost(void)
{
	work(2);				/* <in_data> */
}

/* Data in code decodes as instructions, so perf has to keep out of this function. */
static __whole void has_data(void)
{
	missed();
	lost();
#ifdef __x86_64__
	asm volatile ("jmp 1f; .long 0xc031c031; 1:");
#else
	asm volatile ("b 1f; .long 0xaa0003e0; 1:");
#endif
	outside();
}

SCENARIO(missed)
{
	has_data();
	missed();
	outside();
}
