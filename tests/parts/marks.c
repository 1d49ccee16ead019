// SPDX-License-Identifier: GPL-2.0
/* Regions from the mark NAME_begin to NAME_end. */
#include <pthread.h>

#include "../regions/scenario.h"
#include "sdt.h"

SEMAPHORE(guarded_begin);
SEMAPHORE(guarded_end);

SCENARIO(guarded)
{
	for (int i = 0; i < 3; i++) {
		GUARDED_MARK(guarded_begin);
		work(2);
		GUARDED_MARK(guarded_end);
		outside();
	}
}

static __whole void finish(void)
{
	work(1);
	MARK(places_end);
	outside();
}

/* Each mark has two places, one is in another function, and an end comes first. */
SCENARIO(places)
{
	finish();
	MARK(places_begin);
	work(2);
	finish();
	MARK(places_begin);
	work(4);
	MARK(places_end);
}

static __whole void descend(int depth)
{
	MARK(nested_begin);
	if (depth > 1)
		descend(depth - 1);
	work(1);
	MARK(nested_end);
}

SCENARIO(nested)
{
	descend(50);
}

static void *marked_thread(void *unused)
{
	MARK(threads_begin);
	work(2);
	MARK(threads_end);
	outside();
	return unused;
}

SCENARIO(threads)
{
	pthread_t threads[4];

	for (int i = 0; i < 4; i++)
		pthread_create(&threads[i], NULL, marked_thread, NULL);
	for (int i = 0; i < 4; i++)
		pthread_join(threads[i], NULL);
}
