// SPDX-License-Identifier: GPL-2.0
/* A server in which one request in 1,000 misses the cache. */
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "program.h"

#define MISS_EVERY	1000

/* Both paths end here, so only a sample's callers tell them apart. */
__whole void hash(long rounds)
{
	for (volatile long i = 0; i < rounds; i++)
		;
	ask(1);
}

__whole void from_cache(void)
{
	hash(1000);
}

/* It takes over 100 ms, with 10 system calls at either end. */
__whole void from_disk(void)
{
	for (int i = 0; i < 20; i++) {
		if (i == 10)
			nap(100);
		hash(50000);
	}
}

__whole void handle(long request)
{
	if (request % MISS_EVERY == MISS_EVERY / 2)
		from_disk();
	else
		from_cache();
}

/* Where perf samples nothing, however long it takes. */
__whole void idle(void)
{
	ask(1);
}

STEP(serve)
{
	for (long request = 0; request < number; request++) {
		handle(request);
		if (request % 100 == 0)
			idle();
	}
}

static void *serve_slowly(void *unused)
{
	handle(MISS_EVERY / 2);
	return NULL;
}

/* Fast calls while another thread is in a slow one. */
STEP(overlap)
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, serve_slowly, NULL))
		abort();
	while (number--) {
		handle(0);
		nap(1);
	}
	pthread_join(thread, NULL);
}
