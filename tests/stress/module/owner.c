// SPDX-License-Identifier: GPL-2.0
/*
 * A thread that knows to the tick what its group has to count, while others
 * read that group, CPUs go away under it and the PMU is multiplexed around it.
 */
#include "groups.h"

#define MAX_TICKS	20

/* Any result is right once the PMU has begun to go. */
#define expect(epoch, condition, fmt, ...)						\
	stress_require((condition) || atomic_read(&stress_pmu_epoch) != (epoch), fmt,	\
		       ##__VA_ARGS__)

static u64 work(struct home *self)
{
	u64 ticks = 1 + below(self, MAX_TICKS);

	for (int i = 0; i < ticks; i++) {
		stress_tick();
		wander(self);
	}
	return ticks;
}

/* Returns the mask of the members that have to coexist, or an error. */
static int build(struct home *self)
{
	int flagged = below(self, BIT(OWNED_MEMBERS));

	for (int i = 0; i < OWNED_MEMBERS; i++) {
		struct perf_event_attr attr = {
			.type		= STRESS_PMU,
			.config		= i + 1,
			.config1	= i ? 0 : STRESS_SLOTS,
			.disabled	= !i,
		};
		struct member *m = &self->members[i];
		int err = member_create(self, m, &attr, i ? self->members[0].event : NULL);

		if (!err && (flagged & BIT(i)))
			err = member_set_coexist(m);
		if (err)
			return err;
	}
	return flagged;
}

/* Returns the number of ticks. */
static u64 check_group(struct home *self, int epoch)
{
	u64 slots = below(self, U32_MAX), values[NR_MEMBERS] = {}, before, after;
	struct member *leader = &self->members[0];
	struct td_metrics got = {};
	int ret;

	perf_event_enable(leader->event);
	before = work(self);
	ret = member_set_topdown(leader, slots);
	expect(epoch, !ret, "error %d", ret);
	after = work(self);

	ret = member_get_topdown(leader, &got);
	expect(epoch, !ret && got.slots == slots + after && got.metric == slots,
	       "error %d, slots %llu, set to %llu, %llu ticks", ret, got.slots, slots, after);

	while ((ret = member_read_group(self, leader, values)) == -EAGAIN)
		cond_resched();
	expect(epoch, ret == OWNED_MEMBERS && values[0] == before + after,
	       "result %d, count %llu, %llu ticks", ret, values[0], before + after);

	return before + after;
}

/* Returns whether the group was split. */
static bool check_departure(struct home *self, int epoch, int flagged, u64 before)
{
	int gone = below(self, OWNED_MEMBERS);
	bool split = gone ? flagged & BIT(gone) : flagged;
	u64 after;

	member_release(&self->members[gone]);
	after = work(self);

	for (int i = 0; i < OWNED_MEMBERS; i++) {
		bool stopped = split && (flagged & BIT(i));
		u64 count, ticks = before + (stopped ? 0 : after);

		if (i == gone)
			continue;

		if (stopped)
			expect(epoch, member_set_coexist(&self->members[i]) == -ENODEV,
			       "member %d", i);
		count = member_read(&self->members[i]);
		expect(epoch, count == ticks * (i + 1),
		       "member %d has %llu after %llu ticks; %d left, flags %#x",
		       i, count, ticks, gone, flagged);
	}
	return split;
}

void owner_round(struct home *self)
{
	int epoch = atomic_read_acquire(&stress_pmu_epoch), flagged;

	if (!(epoch & 1)) {
		schedule_timeout_uninterruptible(HZ / 20);
		return;
	}

	flagged = build(self);
	expect(epoch, flagged >= 0, "error %d", flagged);
	if (flagged >= 0) {
		bool split = check_departure(self, epoch, flagged, check_group(self, epoch));

		if (atomic_read(&stress_pmu_epoch) == epoch)
			stress_tally(split ? KIND_EXACT_SPLIT : KIND_EXACT_GROUP);
	}

	for (int i = 0; i < OWNED_MEMBERS; i++)
		member_release(&self->members[i]);
}
