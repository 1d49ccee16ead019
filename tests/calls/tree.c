// SPDX-License-Identifier: GPL-2.0
/* Call trees whose functions t_*() do a known amount of work. */
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "program.h"

#define __jumps		__attribute__((__optimize__("optimize-sibling-calls")))
#define THREADS		100
#define STACK		(256 * 1024)

__whole void t_leaf(long units)
{
	work(units);
}

__whole void unnamed(void)
{
	work(1);
	t_leaf(7);
}

__whole void t_branch(void)
{
	work(2);
	t_leaf(3);
	t_leaf(5);
	unnamed();
}

__whole void t_root(void)
{
	work(1);
	t_branch();
	t_branch();
	work(1);
}

__whole void t_never(void)
{
	abort();
}

STEP(plain)
{
	t_root();
}

__whole void t_recurses(long depth)
{
	work(1);
	if (depth > 1)
		t_recurses(depth - 1);
	work(1);
}

void t_odd(long n);

__whole void t_even(long n)
{
	work(1);
	if (n)
		t_odd(n - 1);
}

__whole void t_odd(long n)
{
	work(10);
	t_even(n - 1);
}

STEP(recursion)
{
	t_recurses(10);
	t_even(4);
}

static jmp_buf landing;

__whole void t_leaps(void)
{
	work(4);
	longjmp(landing, 1);
}

__whole void t_lands(void)
{
	if (!setjmp(landing))
		t_leaps();
	work(1);
}

STEP(longjmp)
{
	t_lands();
}

__whole void t_jumped_to(void)
{
	work(4);
}

__whole __jumps void t_jumps(void)
{
	work(2);
	t_jumped_to();
}

void t_pong(long n);

__whole __jumps void t_ping(long n)
{
	work(1);
	if (n)
		t_pong(n - 1);
}

__whole __jumps void t_pong(long n)
{
	work(10);
	t_ping(n - 1);
}

__whole void t_calls_jumpers(void)
{
	t_jumps();
	work(8);
	t_jumps();
	t_ping(4);
	work(8);
}

STEP(tail)
{
	t_calls_jumpers();
}

static pthread_barrier_t barrier;

__whole void t_job(void)
{
	work(2);
}

/* All threads are in here at once. */
__whole void t_worker(void)
{
	work(1);
	pthread_barrier_wait(&barrier);
	t_job();
}

static void *thread(void *unused)
{
	t_worker();
	ask(3);
	return NULL;
}

__whole void t_spawns(void)
{
	pthread_t threads[THREADS];
	pthread_attr_t attr;

	pthread_barrier_init(&barrier, NULL, THREADS);
	pthread_attr_init(&attr);
	for (int i = 0; i < THREADS; i++) {
		void *stack = mmap(NULL, STACK, PROT_READ | PROT_WRITE,
				   MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);

		pthread_attr_setstack(&attr, stack, STACK);
		if (pthread_create(&threads[i], &attr, thread, NULL))
			errx(1, "no thread");
	}
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
}

STEP(threads)
{
	t_spawns();
}

/* The faults of copying on write all fall in here. */
__whole pid_t t_splits(void)
{
	pid_t pid = fork();

	if (pid < 0)
		err(1, "fork");
	settle();
	return pid;
}

__whole void t_in_child(void)
{
	work(4);
}

__whole pid_t t_forks(void)
{
	pid_t pid;

	work(1);
	pid = t_splits();
	work(2);
	if (!pid)
		t_in_child();
	return pid;
}

__whole void t_exits(void)
{
	work(5);
	_exit(0);
}

STEP(fork)
{
	if (!t_forks()) {
		ask(20);
		t_exits();
	}
	wait(NULL);
}

__whole void t_varies(long times)
{
	ask(times);
}

/* Calls of 1 to 199 and one of 1,000, out of order. */
STEP(spread)
{
	for (int i = 0; i < 200; i++)
		t_varies((i * 73 + 11) % 200 ?: 1000);
}

__whole void t_naps(long milliseconds)
{
	nap(milliseconds);
}

STEP(naps)
{
	t_naps(number);
}

__whole void t_descends(long depth)
{
	ask(1);
	if (depth > 1)
		t_descends(depth - 1);
	ask(1);
}

__whole void t_above(long depth)
{
	ask(3);
	t_descends(depth);
	ask(4);
}

STEP(deep)
{
	t_above(number);
}

/* Each read takes three page faults in the kernel. */
STEP(reads)
{
	long size = 3 * getpagesize();
	int fd = open("/dev/zero", O_RDONLY);

	while (number--) {
		void *fresh = mmap(NULL, size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

		if (read(fd, fresh, size) != size)
			err(1, "read");
	}
}
