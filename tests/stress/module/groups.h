/* SPDX-License-Identifier: GPL-2.0 */
/* Kernel events that several threads, and interrupts, use at once. */
#ifndef STRESS_GROUPS_H
#define STRESS_GROUPS_H

#include <linux/prandom.h>

#include "stress.h"

#define NR_MEMBERS	6
#define OWNED_MEMBERS	3

/**
 * struct member - a place for one event
 * @event:	valid while @users is not 0
 * @users:	1 for being there, and 1 for each caller that uses @event
 * @changing:	bit 0 is held to create or to release @event
 * @born:	stress_ticks before @event was made
 * @seen:	a count that a read has returned
 * @stopped:	@final is the count for good
 * @final:	see @stopped
 */
struct member {
	struct perf_event	*event;
	atomic_t		users;
	unsigned long		changing;
	u64			born;
	u64			seen;
	bool			stopped;
	u64			final;
};

/**
 * struct home - a task or a CPU, and the events on it
 * @task:	the task, or NULL
 * @cpu:	the CPU, or -1
 * @owned:	only @task changes the events, so that it knows their counts.
 *		They are one group, and member i counts i + 1 for a tick
 * @random:	the state of @task's choices
 * @members:	in any number of groups
 */
struct home {
	struct task_struct	*task;
	int			cpu;
	bool			owned;
	struct rnd_state	random;
	struct member		members[NR_MEMBERS];
};

static inline u32 below(struct home *self, u32 limit)
{
	return prandom_u32_state(&self->random) % limit;
}

static inline bool member_get(struct member *m)
{
	return atomic_inc_not_zero(&m->users);
}

static inline void member_put(struct member *m)
{
	atomic_dec_return(&m->users);
}

int member_create(struct home *home, struct member *m, struct perf_event_attr *attr,
		  struct perf_event *leader);
void member_release(struct member *m);

/* These need member_get(), and check what holds whatever else goes on. */
int member_set_coexist(struct member *m);
u64 member_read(struct member *m);
void member_read_local(struct member *m);
int member_read_group(struct home *home, struct member *m, u64 values[NR_MEMBERS]);
int member_set_topdown(struct member *m, u64 value);
int member_get_topdown(struct member *m, struct td_metrics *value);

void wander(struct home *self);
void owner_round(struct home *self);

#endif /* STRESS_GROUPS_H */
