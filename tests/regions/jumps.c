// SPDX-License-Identifier: GPL-2.0
/* Functions that meet longjmp(), signal handlers and other stacks. */
#define _GNU_SOURCE
#include <err.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "functions.h"
#include "scenario.h"

#define STACK_SIZE	(256 * 1024)

static sigjmp_buf target;
static char stacks[3][STACK_SIZE] __attribute__((__aligned__(4096)));

static void catch_jumps(void (*function)(void), int save_mask)
{
	for (volatile int i = 0; i < 2; i++) {
		if (!sigsetjmp(target, save_mask))
			function();
		outside();
	}
}

__whole void by_longjmp(void)
{
	work(1);
	longjmp(target, 1);
}

SCENARIO(by_longjmp)
{
	catch_jumps(by_longjmp, 0);
}

__whole void by_bsd_longjmp(void)
{
	work(1);
	_longjmp(target, 1);
}

SCENARIO(by_bsd_longjmp)
{
	catch_jumps(by_bsd_longjmp, 0);
}

__whole void by_siglongjmp(void)
{
	work(1);
	siglongjmp(target, 1);
}

SCENARIO(by_siglongjmp)
{
	catch_jumps(by_siglongjmp, 1);
}

__whole void by_longjmp_chk(void)
{
	work(1);
	__longjmp_chk(target, 1);
}

SCENARIO(by_longjmp_chk)
{
	catch_jumps(by_longjmp_chk, 0);
}

__whole void by_siglongjmp_chk(void)
{
	work(1);
	__longjmp_chk(target, 1);
}

SCENARIO(by_siglongjmp_chk)
{
	catch_jumps(by_siglongjmp_chk, 1);
}

static __whole void jump_back(void)
{
	longjmp(target, 1);
}

__whole void jumps_within(void)
{
	if (!setjmp(target))
		jump_back();
	work(3);
}

/* Only generated code has the jump that leaves it, so there is no probe on that. */
__whole void escapes(void (*jump)(void **), void **buffer)
{
	work(1);
	if (jump)
		jump(buffer);
	asm volatile("");
}

SCENARIO(escapes)
{
	size_t size = jit_longjmp_end - jit_longjmp;
	char *code = mmap(NULL, size, PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	static void *buffer[5];

	memcpy(code, jit_longjmp, size);
	__builtin___clear_cache(code, code + size);
	if (!__builtin_setjmp(buffer))
		escapes((void *)code, buffer);
	outside();
	escapes(NULL, NULL);
}

SCENARIO(jumps_within)
{
	jumps_within();
}

SCENARIO(_setjmp)
{
	for (volatile int i = 0; i < 3; i++) {
		if (!_setjmp(target)) {
			outside();
			jump_back();
		}
		outside();
	}
}

static void (*interrupted)(void);

static void *on_middle_stack(void *alternate)
{
	stack_t stack = { .ss_sp = alternate, .ss_size = STACK_SIZE };

	if (sigaltstack(&stack, NULL))
		err(1, "sigaltstack");
	if (!sigsetjmp(target, 1))
		interrupted();
	outside();
	return NULL;
}

/* Run @function with the stack of @handler below its own, and then with it above. */
static void with_handler(void (*function)(void), void (*handler)(int))
{
	struct sigaction action = { .sa_handler = handler, .sa_flags = SA_ONSTACK };
	pthread_attr_t attr;
	pthread_t thread;

	sigaction(SIGUSR1, &action, NULL);
	interrupted = function;
	pthread_attr_init(&attr);
	pthread_attr_setstack(&attr, stacks[1], STACK_SIZE);
	for (int i = 0; i <= 2; i += 2) {
		if (pthread_create(&thread, &attr, on_middle_stack, stacks[i]))
			errx(1, "no thread");
		pthread_join(thread, NULL);
	}
}

static void work_around_signal(void)
{
	work(1);
	raise(SIGUSR1);
	work(2);
}

static void jump_out(int sig)
{
	work(1);
	siglongjmp(target, 1);
}

static void jump_out_chk(int sig)
{
	work(1);
	__longjmp_chk(target, 1);
}

/* The jump stays on the alternate stack, and ends no frame of the other. */
static void jump_and_return(int sig)
{
	jmp_buf here;

	if (!setjmp(here))
		longjmp(here, 1);
	work(1);
}

__whole void handler_jumps(void)
{
	work_around_signal();
}

SCENARIO(handler_jumps)
{
	with_handler(handler_jumps, jump_out);
}

__whole void handler_jumps_chk(void)
{
	work_around_signal();
}

SCENARIO(handler_jumps_chk)
{
	with_handler(handler_jumps_chk, jump_out_chk);
}

__whole void handler_returns(void)
{
	work_around_signal();
}

SCENARIO(handler_returns)
{
	with_handler(handler_returns, jump_and_return);
}

static void interrupt(void)
{
	raise(SIGUSR1);
	outside();
}

__whole void in_handler(void)
{
	work(1);
}

static void call_in_handler(int sig)
{
	outside();
	in_handler();
	outside();
}

SCENARIO(in_handler)
{
	with_handler(interrupt, call_in_handler);
}

__whole void jumps_from_handler(int sig)
{
	work(1);
	siglongjmp(target, 1);
}

SCENARIO(jumps_from_handler)
{
	with_handler(interrupt, jumps_from_handler);
}

__whole void on_both_stacks(int sig)
{
	work(1);
	if (!sig)
		raise(SIGUSR1);
	work(1);
}

static void call_on_both_stacks(void)
{
	on_both_stacks(0);
	outside();
}

SCENARIO(on_both_stacks)
{
	with_handler(call_on_both_stacks, on_both_stacks);
}

static ucontext_t scheduler, fibers[2];

__whole void yields(int self)
{
	work(1);
	swapcontext(&fibers[self], &scheduler);
	work(2);
}

static void fiber(int self)
{
	yields(self);
	outside();
	printf("%d ends\n", self);
}

SCENARIO(yields)
{
	for (int i = 0; i < 2; i++) {
		getcontext(&fibers[i]);
		fibers[i].uc_stack.ss_sp = stacks[i];
		fibers[i].uc_stack.ss_size = STACK_SIZE;
		fibers[i].uc_link = &scheduler;
		makecontext(&fibers[i], (void (*)(void))fiber, 1, i);
	}
	for (int i = 0; i < 4; i++) {
		swapcontext(&scheduler, &fibers[i % 2]);
		outside();
	}
}
