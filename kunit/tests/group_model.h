/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What Documentation/core-api/perf_event_groups.rst says of kernel groups, as
 * plain code: no locks, no contexts and no scheduling. Groups always fit.
 *
 * Each model_*() call returns what the call that it stands for has to return.
 */
#ifndef _KERNEL_EVENTS_TESTS_GROUP_MODEL_H
#define _KERNEL_EVENTS_TESTS_GROUP_MODEL_H

#include <linux/perf_event.h>

#define NR_MEMBERS	6

/* All work has these shares of the slots, in 255ths, so nothing is rounded. */
#define SHARES		0x33333366
#define FIRST_SHARE	0x66

/* The test's CPU, the test's task, and a task that sleeps but for its ticks. */
enum home { ON_CPU, ON_SELF, ON_WORKER, NR_HOMES };

/* SLOTS and METRIC are on the PMU of COUNTER. A METRIC needs its leader. */
enum kind { SOFTWARE, COUNTER, OTHER_COUNTER, SLOTS, METRIC, NR_KINDS };

/**
 * struct member - The model of an event
 * @leader:	Its leader, or NULL if there is no such event
 * @kind:	What it counts
 * @home:	Where it counts
 * @pmu:	The PMU that schedules it, named by one of the first three kinds
 * @serial:	Rises in the order of creation
 * @starts_on:	Created without attr::disabled
 * @on:		Enabled
 * @flagged:	Has to coexist
 * @stopped:	In the error state for good
 * @led_split:	Was the leader of a group that was split
 * @count:	Its count
 * @regs:	The topdown registers of a SLOTS event
 */
struct member {
	struct member		*leader;
	enum kind		kind;
	enum home		home;
	enum kind		pmu;
	unsigned int		serial;
	bool			starts_on;
	bool			on;
	bool			flagged;
	bool			stopped;
	bool			led_split;
	u64			count;
	struct td_metrics	regs;
};

/**
 * struct model - The model of all events
 * @members:	A tick adds i + 1 to a counter at index i
 * @serial:	The last &member.serial
 * @moves:	How often a group has moved to a PMU
 * @splits:	How often a group has been split
 * @broken:	Never split, which is a fault for the test to find
 */
struct model {
	struct member	members[NR_MEMBERS];
	unsigned int	serial;
	unsigned int	moves;
	unsigned int	splits;
	bool		broken;
};

/* Advance @m, which starts as NULL, to the next event that exists. */
static inline bool next_member(struct model *model, struct member **m)
{
	for (*m = *m ? *m + 1 : model->members; *m < model->members + NR_MEMBERS; ++*m) {
		if ((*m)->leader)
			return true;
	}
	return false;
}

/* The same for @leader and its siblings. */
static inline bool next_in_group(struct model *model, struct member *leader, struct member **m)
{
	while (next_member(model, m)) {
		if ((*m)->leader == leader)
			return true;
	}
	return false;
}

static inline enum kind pmu_of(enum kind kind)
{
	return kind >= SLOTS ? COUNTER : kind;
}

static inline int group_size(struct model *model, struct member *leader)
{
	int nr = 0;

	for (struct member *m = NULL; next_in_group(model, leader, &m);)
		nr++;
	return nr;
}

/* Where a group read puts @member. */
static inline int place_in_group(struct model *model, struct member *member)
{
	int nr = 0;

	for (struct member *m = NULL; next_in_group(model, member->leader, &m);)
		nr += m->serial < member->serial;
	return nr;
}

static inline bool is_runnable(struct member *m)
{
	return m->on && !m->stopped && m->leader->on && !m->leader->stopped;
}

/* Does @m count while @task runs? */
static inline bool is_counting(struct member *m, enum home task)
{
	return is_runnable(m) && (m->home == ON_CPU || m->home == task);
}

static inline bool is_split_off(struct member *m)
{
	return m->flagged && m->stopped;
}

static inline int model_create(struct model *model, struct member *new, enum kind kind,
			       enum home home, bool on, struct member *leader)
{
	enum kind pmu = pmu_of(kind);

	if (leader) {
		if (leader->leader != leader || leader->home != home)
			return -EINVAL;
		if (is_split_off(leader))
			return -ENODEV;

		if (pmu == SOFTWARE) {
			pmu = leader->pmu;
		} else if (leader->pmu == SOFTWARE) {
			model->moves++;
			for (struct member *m = NULL; next_in_group(model, leader, &m);) {
				m->pmu = pmu;
				m->on = m->starts_on;
			}
		} else if (leader->pmu != pmu) {
			return -EINVAL;
		}
	}

	*new = (struct member){ leader ?: new, kind, home, pmu, ++model->serial, on, on };
	return 0;
}

static inline int model_set_coexist(struct member *m)
{
	if (is_split_off(m))
		return -ENODEV;

	m->flagged = true;
	return 0;
}

static inline void model_release(struct model *model, struct member *gone)
{
	struct member *leader = gone->leader;
	bool split = gone->flagged;

	gone->leader = NULL;
	for (struct member *m = NULL; next_in_group(model, gone, &m);)
		split |= m->flagged;

	split &= group_size(model, leader) && !model->broken;
	if (!split && gone != leader)
		return;

	model->splits += split;
	leader->led_split |= split;
	for (struct member *m = NULL; next_in_group(model, leader, &m);) {
		m->stopped |= (split && m->flagged) || m->kind == METRIC;
		m->leader = m;
	}
}

static inline void model_tick(struct model *model, enum home task, u64 ticks)
{
	for (struct member *m = NULL; next_member(model, &m);) {
		if (!is_counting(m, task) || m->kind == SOFTWARE)
			continue;

		if (m->kind == SLOTS) {
			m->count += ticks * U8_MAX;
			m->regs.slots += ticks * U8_MAX;
			m->regs.metric = SHARES;
		} else if (m->kind == METRIC) {
			m->count += ticks * FIRST_SHARE;
		} else {
			m->count += ticks * (m - model->members + 1);
		}
	}
}

static inline u64 model_read(struct member *m)
{
	if (m->kind >= SLOTS && is_counting(m, ON_SELF))
		m->leader->regs = (struct td_metrics){};

	return m->count;
}

static inline int model_read_group(struct model *model, struct member *leader, u64 *values, int nr)
{
	if (leader->leader != leader || leader->home == ON_WORKER)
		return -EINVAL;
	if (leader->stopped)
		return -EBUSY;
	if (nr < group_size(model, leader))
		return -ENOSPC;

	for (struct member *m = NULL; next_in_group(model, leader, &m);)
		values[place_in_group(model, m)] = model_read(m);
	return group_size(model, leader);
}

/* The result of both topdown calls. */
static inline int model_topdown(struct model *model, struct member *m)
{
	bool alone = group_size(model, m) == 1;

	if (is_split_off(m) || (m->led_split && alone))
		return -ENODEV;
	if (m->leader != m)
		return -EINVAL;
	if (pmu_of(m->kind) != COUNTER)
		return -EOPNOTSUPP;

	return m->kind == SLOTS && !alone ? 0 : -EINVAL;
}

#endif /* _KERNEL_EVENTS_TESTS_GROUP_MODEL_H */
