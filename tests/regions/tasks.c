// SPDX-License-Identifier: GPL-2.0
/* Functions that start, replace or end a process or a thread. */
#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "scenario.h"

#define SELF		"/proc/self/exe"
#define SLEEPERS	4200

static char *const again[] = { SELF, "nothing", NULL };

SCENARIO(nothing)
{
}

static void reap(void)
{
	int status;

	if (wait(&status) < 0)
		err(1, "wait");
	printf("a child ended with %#x\n", status);
}

__whole pid_t forks(void)
{
	pid_t pid = fork();

	work(1);
	return pid;
}

SCENARIO(forks)
{
	pid_t pid = forks();

	outside();
	if (!pid)
		_exit(3);
	reap();
}

__whole void vforks(void)
{
	if (!vfork()) {
		work(1);
		execv(SELF, again);
		_exit(1);
	}
	reap();
	work(2);
}

SCENARIO(vforks)
{
	vforks();
}

SCENARIO(vfork)
{
	if (!vfork()) {
		outside();
		_exit(4);
	}
	outside();
	reap();
}

__whole void spawns(void)
{
	if (posix_spawn(NULL, SELF, NULL, NULL, again, environ))
		errx(1, "cannot spawn");
	reap();
	work(4);
}

SCENARIO(spawns)
{
	spawns();
}

__whole void execs(void)
{
	execv("/nonexistent", again);
	work(5);
	execv(SELF, again);
}

SCENARIO(execs)
{
	if (!fork()) {
		execs();
		_exit(1);
	}
	reap();
}

static void at_exit(void)
{
	work(6);
}

__whole void exits(void)
{
	work(1);
	exit(7);
}

SCENARIO(exits)
{
	atexit(at_exit);
	exits();
}

static sem_t ready;

static void clean_up(void *calls)
{
	work((long)calls);
}

__whole void exits_thread(void)
{
	pthread_cleanup_push(clean_up, (void *)2);
	work(1);
	pthread_exit("left");
	pthread_cleanup_pop(0);
}

__whole void is_cancelled(void)
{
	pthread_cleanup_push(clean_up, (void *)4);
	work(1);
	sem_post(&ready);
	for (;;)
		pause();
	pthread_cleanup_pop(0);
}

static void *call_with_cleanup(void *function)
{
	pthread_cleanup_push(clean_up, (void *)100);
	((void (*)(void))function)();
	pthread_cleanup_pop(1);
	return "returned";
}

static pthread_t start(void (*function)(void))
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, call_with_cleanup, function))
		errx(1, "no thread");
	return thread;
}

static void join(pthread_t thread)
{
	void *result;

	pthread_join(thread, &result);
	puts(result == PTHREAD_CANCELED ? "cancelled" : result);
}

SCENARIO(exits_thread)
{
	join(start(exits_thread));
}

SCENARIO(is_cancelled)
{
	pthread_t thread;

	sem_init(&ready, 0, 0);
	thread = start(is_cancelled);
	sem_wait(&ready);
	pthread_cancel(thread);
	join(thread);
}

__whole void delegates(void)
{
	join(start(outside));
	work(1);
}

SCENARIO(delegates)
{
	delegates();
}

static int full_pipe[2];

/* One SIGPIPE comes from inside vfs_write(), and one from outside. */
static void *sleeper(void *unused)
{
	sem_post(&ready);
	if (write(full_pipe[1], "", 1) >= 0)
		errx(1, "the pipe had room");
	raise(SIGPIPE);
	return NULL;
}

SCENARIO(vfs_write)
{
	static pthread_t threads[SLEEPERS];
	pthread_attr_t attr;
	int size;

	signal(SIGPIPE, SIG_IGN);
	if (pipe(full_pipe))
		err(1, "pipe");
	size = fcntl(full_pipe[1], F_SETPIPE_SZ, 1);
	if (write(full_pipe[1], calloc(size, 1), size) != size)
		err(1, "write");

	sem_init(&ready, 0, 0);
	pthread_attr_init(&attr);
	pthread_attr_setstacksize(&attr, PTHREAD_STACK_MIN);
	pthread_attr_setguardsize(&attr, 0);
	for (int i = 0; i < SLEEPERS; i++) {
		if (pthread_create(&threads[i], &attr, sleeper, NULL))
			errx(1, "no thread");
	}
	for (int i = 0; i < SLEEPERS; i++)
		sem_wait(&ready);
	usleep(100000);
	close(full_pipe[0]);
	for (int i = 0; i < SLEEPERS; i++)
		pthread_join(threads[i], NULL);
}
