// SPDX-License-Identifier: GPL-2.0
/* The kernel API, each call with the checks that no race may break. */
#include "groups.h"

int member_create(struct home *home, struct member *m, struct perf_event_attr *attr,
		  struct perf_event *leader)
{
	bool software = leader && (READ_ONCE(leader->group_caps) & PERF_EV_CAP_SOFTWARE);
	struct perf_event *event;
	int err = -EBUSY;

	if (test_and_set_bit_lock(0, &m->changing))
		return err;
	if (atomic_read(&m->users))
		goto out;

	attr->size = sizeof(*attr);
	m->born = atomic64_read(&stress_ticks);
	event = perf_event_create_group_kernel_counters(attr, home->cpu, home->task, leader,
							NULL, NULL);
	err = PTR_ERR_OR_ZERO(event);
	if (err) {
		stress_require(err == -EINVAL || err == -ENODEV || err == -ENOENT || err == -ESRCH,
			       "error %d", err);
		goto out;
	}

	stress_tally(leader ? KIND_JOIN : KIND_CREATE);
	if (software && attr->type != PERF_TYPE_SOFTWARE)
		stress_tally(KIND_MOVE);

	m->event = event;
	m->seen = 0;
	m->stopped = false;
	atomic_set_release(&m->users, 1);
out:
	clear_bit_unlock(0, &m->changing);
	return err;
}

/* The caller holds no member. */
void member_release(struct member *m)
{
	if (test_and_set_bit_lock(0, &m->changing))
		return;

	if (atomic_read(&m->users)) {
		while (atomic_cmpxchg(&m->users, 1, 0) != 1)
			schedule_timeout_uninterruptible(1);
		perf_event_release_kernel(m->event);
		stress_tally(KIND_RELEASE);
	}
	clear_bit_unlock(0, &m->changing);
}

/* @floor is what m->seen was before the read. */
static void check_count(struct member *m, u64 floor, u64 count)
{
	u64 rate = m->event->attr.config, ticks;

	if (m->event->attr.type != STRESS_PMU)
		return;

	/* Pairs with the barrier in stress_tick(). */
	smp_rmb();
	ticks = atomic64_read(&stress_ticks) - m->born;
	stress_require(count >= floor && count <= ticks * rate && count % rate == 0,
		       "count %llu after %llu, rate %llu, %llu ticks", count, floor, rate, ticks);
	/* Pairs with count_floor(). */
	smp_store_release(&m->seen, count);
}

static u64 count_floor(struct member *m)
{
	/* The count that is read next is no older than this one. */
	return smp_load_acquire(&m->seen);
}

u64 member_read(struct member *m)
{
	/* Pairs with member_set_coexist(). */
	bool stopped = smp_load_acquire(&m->stopped);
	u64 floor = count_floor(m), count, enabled, running;
	struct perf_event *event = m->event;

	count = perf_event_read_value(event, &enabled, &running);
	check_count(m, floor, count);
	stress_require(!stopped || count == m->final, "%llu, stopped at %llu", count, m->final);

	stress_tally(KIND_READ);
	if (READ_ONCE(event->state) == PERF_EVENT_STATE_REVOKED)
		stress_tally(KIND_READ_REVOKED);
	else if (event->cpu >= 0 && !(READ_ONCE(event->attach_state) & PERF_ATTACH_CONTEXT))
		stress_tally(KIND_READ_UNPLUGGED);
	else if (stopped && READ_ONCE(event->state) == PERF_EVENT_STATE_ERROR)
		stress_tally(KIND_READ_STOPPED);
	return count;
}

int member_set_coexist(struct member *m)
{
	int err = perf_event_set_coexist(m->event);

	stress_require(!err || err == -ENODEV, "error %d", err);
	if (err) {
		m->final = member_read(m);
		/* Pairs with member_read(). */
		smp_store_release(&m->stopped, true);
	} else {
		stress_tally(KIND_COEXIST);
	}
	return err;
}

void member_read_local(struct member *m)
{
	u64 floor = count_floor(m), count;
	int err = perf_event_read_local(m->event, &count, NULL, NULL);

	stress_require(!err || err == -EINVAL || err == -EBUSY, "error %d", err);
	if (!err)
		check_count(m, floor, count);
}

int member_read_group(struct home *home, struct member *m, u64 values[NR_MEMBERS])
{
	u64 floor = count_floor(m), enabled, running;
	int nr = perf_event_read_group_local(m->event, values, NR_MEMBERS, &enabled, &running);

	if (nr == -EAGAIN)
		stress_tally(KIND_GROUP_READ_AGAIN);
	if (nr == -EAGAIN || nr == -EINVAL || nr == -EBUSY || nr == -ENODEV ||
	    stress_require(nr > 0 && nr <= NR_MEMBERS, "result %d", nr))
		return nr;

	check_count(m, floor, values[0]);
	stress_require(running <= enabled, "%llu of %llu", running, enabled);
	if (home->owned && nr == OWNED_MEMBERS)
		stress_require(values[1] == 2 * values[0] && values[2] == 3 * values[0],
			       "%llu %llu %llu", values[0], values[1], values[2]);

	stress_tally(in_nmi() ? KIND_GROUP_READ_NMI :
		     in_task() ? KIND_GROUP_READ : KIND_GROUP_READ_IRQ);
	return nr;
}

static int topdown_result(int err, enum stress_kind kind)
{
	stress_require(!err || err == -EINVAL || err == -ENODEV || err == -EOPNOTSUPP,
		       "error %d", err);
	if (!err)
		stress_tally(kind);
	return err;
}

/* Both registers get @value, so that a reader can tell a torn pair. */
int member_set_topdown(struct member *m, u64 value)
{
	struct td_metrics both = { value, value };

	return topdown_result(perf_event_topdown_metrics(m->event, &both), KIND_TOPDOWN_SET);
}

int member_get_topdown(struct member *m, struct td_metrics *value)
{
	int err = topdown_result(perf_event_topdown_read(m->event, value), KIND_TOPDOWN_GET);

	if (!err)
		stress_require(value->slots - value->metric <= member_read(m),
			       "slots %llu, set to %llu", value->slots, value->metric);
	return err;
}
