// SPDX-License-Identifier: GPL-2.0
/* Functions whose code, callers or use of the stack is out of the ordinary. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <err.h>
#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "functions.h"
#include "scenario.h"

static long word[8];

static void call_twice(void (*function)(long), long first, long second)
{
	function(first);
	outside();
	function(second);
}

SCENARIO(tail_direct)
{
	call_twice(tail_direct, 1, 2);
}

SCENARIO(tail_conditional)
{
	call_twice(tail_conditional, 0, 2);
}

SCENARIO(tail_plt)
{
	call_twice(tail_plt, 1, 2);
}

SCENARIO(tail_got)
{
	call_twice(tail_got, 1, 2);
}

SCENARIO(tail_pointer)
{
	call_twice(tail_pointer, 1, 2);
}

SCENARIO(bare_table)
{
	call_twice(bare_table, 0, 1);
}

SCENARIO(cold_exit)
{
	call_twice(cold_exit, 0, 1);
}

SCENARIO(table_to_start)
{
	call_twice(table_to_start, (long)"\1\1\1", (long)"");
}

SCENARIO(allocates)
{
	allocates(0);
}

SCENARIO(loops_to_start)
{
	call_twice(loops_to_start, 3, 4);
}

SCENARIO(empty)
{
	call_twice(empty, 0, 0);
}

SCENARIO(first_landing_pad)
{
	call_twice(first_landing_pad, 0, 0);
}

SCENARIO(first_vector)
{
	call_twice(first_vector, (long)word, (long)word);
}

SCENARIO(in_library)
{
	call_twice(in_library, 1, 2);
}

SCENARIO(indirect)
{
	call_twice(indirect, 1, 2);
}

SCENARIO(first_atomic)
{
	long counter = 0;

	first_atomic(&counter);
	outside();
	first_atomic(&counter);
	printf("the counter is %ld\n", counter);
}

__whole int switches(int which)
{
	switch (which) {
	case 0:
		work(1);
		return 7;
	case 1:
		return puts("one");
	case 2:
		work(2);
		break;
	case 3:
		return printf("%d\n", which);
	case 4:
		work(3);
		return 9;
	case 5:
		putchar('\n');
		break;
	}
	work(1);
	return 0;
}

SCENARIO(switches)
{
	for (int i = 0; i < 7; i++) {
		printf("%d\n", switches(i));
		outside();
	}
}

static __whole __rare void complain(void)
{
	work(2);
}

__whole int seldom_fails(int fail)
{
	if (fail) {
		complain();
		return -1;
	}
	work(1);
	return 0;
}

SCENARIO(seldom_fails)
{
	for (int i = 0; i < 2; i++) {
		printf("%d\n", seldom_fails(i));
		outside();
	}
}

__whole void recurses(int depth)
{
	if (depth < 10000)
		recurses(depth + 1);
	work(depth % 1000 == 1);
}

SCENARIO(recurses)
{
	recurses(1);
}

/* An address in a form that does not depend on where its file was loaded. */
static long in_page(const void *address)
{
	return (long)address % 4096;
}

__whole void backtraces(void)
{
	void *callers[16];
	int nr = backtrace(callers, 16);

	for (int i = 0; i < nr; i++)
		printf("caller %lx\n", in_page(callers[i]));
	work(1);
}

SCENARIO(backtraces)
{
	backtraces();
	outside();
}

__whole void *reads_caller(void)
{
	work(2);
	return __builtin_return_address(0);
}

SCENARIO(reads_caller)
{
	printf("returns to %lx\n", in_page(reads_caller()));
}

/* As a tail call, dlsym() takes this function's return address for its caller's. */
__whole void *finds_next(void)
{
	work(4);
	return dlsym(RTLD_NEXT, "puts");
}

SCENARIO(finds_next)
{
	printf("found %lx\n", in_page(finds_next()));
}

/* Call @function from anonymous memory, where getppid() is called right after it. */
static void call_from_jit(void (*function)(long))
{
	size_t size = jit_end - jit_start;
	char *code = mmap(NULL, size, PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (code == MAP_FAILED)
		err(1, "mmap");
	memcpy(code, jit_start, size);
	__builtin___clear_cache(code, code + size);
	for (long calls = 1; calls <= 2; calls++)
		((void (*)(long, void (*)(long)))code)(calls, function);
}

__whole void called_back(long calls)
{
	work(calls);
	/* Not a tail call. */
	word[0]++;
}

SCENARIO(called_back)
{
	call_from_jit(called_back);
}

SCENARIO(jit_tail_direct)
{
	call_from_jit(jit_tail_direct);
}

SCENARIO(jit_tail_pointer)
{
	call_from_jit(jit_tail_pointer);
}

static char *guarded;

static void unguard(int sig)
{
	work(3);
	mprotect(guarded, 1, PROT_READ);
}

/* memcpy() faults, and the handler makes the calls. */
SCENARIO(memcpy)
{
	void *(*volatile copy)(void *to, const void *from, size_t size) = memcpy;

	guarded = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	signal(SIGSEGV, unguard);
	copy(word, guarded, sizeof(word));
	signal(SIGSEGV, SIG_DFL);
}
