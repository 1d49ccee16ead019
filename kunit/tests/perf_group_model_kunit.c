// SPDX-License-Identifier: GPL-2.0
/*
 * KUnit test that makes random calls on kernel groups, and on group_model.h,
 * and compares all that comes of them.
 *
 * A round starts without events, and an operation that does not apply is
 * skipped. So any part of a round is a round too, and one that fails is shrunk
 * by leaving operations out for as long as it still fails.
 */
#include <linux/module.h>
#include <linux/prandom.h>

#include "fixtures.h"
#include "group_model.h"

#define ROUND_LENGTH		100
#define DEFAULT_OPERATIONS	10000

static ullong seed = 1;
module_param(seed, ullong, 0644);
MODULE_PARM_DESC(seed, "Selects the sequence of operations");

static uint operations = DEFAULT_OPERATIONS;
module_param(operations, uint, 0644);
MODULE_PARM_DESC(operations, "How many operations to run, at least");

/**
 * struct op - One operation, with all that any of them needs
 * @type:	Index into op_types[]
 * @member:	Index of the event to create or to use
 * @other:	Index of an event whose group to join
 * @kind:	Of a new event
 * @home:	Of a new event, or of a tick
 * @number:	Ticks, slots or the room for a group read
 * @disabled:	Create the event disabled
 * @stray:	Join @other itself, from @home, whether or not that can work
 */
struct op {
	u8	type, member, other, kind, home, number;
	bool	disabled, stray;
};

/**
 * struct run - The state of the test
 * @test:	The test
 * @mocks:	For COUNTER, with topdown registers, and for OTHER_COUNTER
 * @worker:	The task of ON_WORKER
 * @model:	What has to be
 * @events:	What is, in the order of &model.members
 * @times:	The time_enabled of each at its last read
 * @idle:	Whether each has been unable to run ever since
 * @round:	The operations of this round
 * @length:	Their number
 * @done:	Operations that were not skipped
 * @loads:	Topdown values that were set
 * @verbose:	Log operations and differences
 * @differs:	The events and the model have parted
 */
struct run {
	struct kunit		*test;
	struct mock_pmu		*mocks[2];
	struct kthread_worker	*worker;
	struct model		model;
	struct perf_event	*events[NR_MEMBERS];
	u64			times[NR_MEMBERS];
	bool			idle[NR_MEMBERS];
	struct op		round[ROUND_LENGTH];
	int			length;
	u64			done;
	unsigned int		loads;
	bool			verbose;
	bool			differs;
};

static const char *const home_names[] = { "the CPU", "this task", "the worker" };
static const char *const kind_names[] = {
	"software event", "counter", "counter of the other PMU", "slots", "metric",
};

static __printf(2, 3) void say(struct run *run, const char *fmt, ...)
{
	char line[96];
	va_list args;

	if (!run->verbose)
		return;

	va_start(args, fmt);
	vsnprintf(line, sizeof(line), fmt, args);
	va_end(args);
	kunit_info(run->test, "%s\n", line);
}

static int index_of(struct run *run, struct member *m)
{
	return m - run->model.members;
}

static struct perf_event *event_of(struct run *run, struct member *m)
{
	return run->events[index_of(run, m)];
}

static bool compare(struct run *run, struct member *m, const char *what, s64 got, s64 want)
{
	if (got != want && !run->differs) {
		say(run, "  e%d: %s is %lld, but %lld in the model",
		    index_of(run, m), what, got, want);
		run->differs = true;
	}
	return got == want;
}

/* Rotation goes by the clock, so nothing may be multiplexed. */
static bool has_room(struct run *run, enum kind kind)
{
	int nr = 0;

	for (struct member *m = NULL; next_member(&run->model, &m);)
		nr += m->kind == kind;

	return nr < (kind == SLOTS ? 1 : MOCK_NR_COUNTERS);
}

static bool create_in(struct run *run, struct member *m, const struct op *op,
		      enum home home, struct member *leader)
{
	struct task_struct *tasks[NR_HOMES] = { NULL, current, run->worker->task };
	struct perf_event_attr *attr = DUMMY_ATTR(.disabled = op->disabled);
	unsigned int moves = run->model.moves;
	int i = index_of(run, m), want;
	enum kind kind = op->kind;
	struct perf_event *event;

	/* As on Intel's PMU, slots lead and metrics follow them. */
	if (kind >= SLOTS)
		kind = leader ? METRIC : SLOTS;
	if (!has_room(run, kind) || (kind == METRIC && leader->kind != SLOTS))
		return false;

	if (kind != SOFTWARE) {
		attr->type = run->mocks[kind == OTHER_COUNTER]->pmu.type;
		attr->config = i + 1;
		attr->config1 = kind == METRIC ? PERF_EV_CAP_SIBLING : 0;
		attr->config2 = kind == METRIC ? MOCK_METRIC(0) : kind == SLOTS ? MOCK_SLOTS : 0;
	}

	say(run, "create e%d: %s%s on %s, led by e%d", i, op->disabled ? "disabled " : "",
	    kind_names[kind], home_names[home], index_of(run, leader ?: m));
	event = perf_test_try(run->test, attr, home == ON_CPU ? perf_test_cpu() : -1, tasks[home],
			      leader ? event_of(run, leader) : NULL);
	want = model_create(&run->model, m, kind, home, !op->disabled, leader);
	compare(run, m, "the result", PTR_ERR_OR_ZERO(event), want);

	run->events[i] = IS_ERR(event) ? NULL : event;
	run->idle[i] = false;

	/* A move does not keep the times of the members exact. */
	if (run->model.moves != moves) {
		for (struct member *moved = NULL; next_in_group(&run->model, leader, &moved);)
			run->idle[index_of(run, moved)] = false;
	}
	return true;
}

static bool op_create(struct run *run, struct member *m, const struct op *op)
{
	return create_in(run, m, op, op->home, NULL);
}

static bool op_join(struct run *run, struct member *m, const struct op *op)
{
	struct member *other = &run->model.members[op->other];

	if (!other->leader)
		return false;
	if (op->stray)
		return create_in(run, m, op, op->home, other);

	return create_in(run, m, op, other->home, other->leader);
}

static bool op_coexist(struct run *run, struct member *m, const struct op *op)
{
	say(run, "set coexist on e%d", op->member);
	compare(run, m, "the result", perf_event_set_coexist(event_of(run, m)),
		model_set_coexist(m));
	return true;
}

static bool op_enable(struct run *run, struct member *m, const struct op *op)
{
	say(run, "enable e%d", op->member);
	perf_event_enable(event_of(run, m));
	m->on = true;
	return true;
}

static bool op_disable(struct run *run, struct member *m, const struct op *op)
{
	say(run, "disable e%d", op->member);
	perf_event_disable(event_of(run, m));
	m->on = false;
	return true;
}

struct tick {
	struct run	*run;
	u64		nr;
};

static void tick_mocks(void *data)
{
	struct tick *tick = data;
	u64 slots[MOCK_NR_METRICS];

	for (int i = 0; i < MOCK_NR_METRICS; i++)
		slots[i] = tick->nr * (u8)(SHARES >> i * BITS_PER_BYTE);

	mock_topdown_run(tick->run->mocks[0], slots);
	mock_pmu_tick(tick->run->mocks[0], tick->nr);
	mock_pmu_tick(tick->run->mocks[1], tick->nr);
}

static bool op_tick(struct run *run, struct member *m, const struct op *op)
{
	enum home task = op->home == ON_WORKER ? ON_WORKER : ON_SELF;
	struct tick tick = { run, op->number + 1 };

	say(run, "tick %llu times in %s", tick.nr, home_names[task]);
	if (task == ON_WORKER)
		perf_test_worker_call(run->worker, tick_mocks, &tick);
	else
		tick_mocks(&tick);

	model_tick(&run->model, task, tick.nr);
	return true;
}

static void compare_count(struct run *run, struct member *m)
{
	u64 enabled, running, count = perf_event_read_value(event_of(run, m), &enabled, &running);
	int i = index_of(run, m);

	compare(run, m, "the count", count, model_read(m));
	if (run->idle[i])
		compare(run, m, "time_enabled", enabled, run->times[i]);

	run->times[i] = enabled;
	run->idle[i] = true;
}

static bool op_read(struct run *run, struct member *m, const struct op *op)
{
	say(run, "read e%d", op->member);
	compare_count(run, m);
	return true;
}

static bool op_read_group(struct run *run, struct member *m, const struct op *op)
{
	int room = op->stray ? op->number % NR_MEMBERS : NR_MEMBERS, nr;
	u64 got[NR_MEMBERS], want[NR_MEMBERS];

	say(run, "read the group of e%d, with room for %d", op->member, room);
	do {
		nr = perf_event_read_group_local(event_of(run, m), got, room, NULL, NULL);
	} while (nr == -EAGAIN && !kthread_should_stop());

	if (compare(run, m, "the result", nr, model_read_group(&run->model, m, want, room))) {
		for (int i = 0; i < nr; i++)
			compare(run, m, "a count of its group", got[i], want[i]);
	}
	return true;
}

static bool op_release(struct run *run, struct member *m, const struct op *op)
{
	unsigned long held_back = 0;

	for (struct member *peer = NULL; next_in_group(&run->model, m->leader, &peer);)
		__assign_bit(index_of(run, peer), &held_back, !is_runnable(peer));

	say(run, "release e%d", op->member);
	compare_count(run, m);
	perf_test_release(run->test, event_of(run, m));
	run->events[op->member] = NULL;
	model_release(&run->model, m);

	/* One that its leader held back starts whenever its PMU is next scheduled. */
	for (struct member *freed = NULL; next_member(&run->model, &freed);) {
		if (test_bit(index_of(run, freed), &held_back) && is_runnable(freed)) {
			perf_event_disable(event_of(run, freed));
			perf_event_enable(event_of(run, freed));
		}
	}
	return true;
}

static bool op_set_topdown(struct run *run, struct member *m, const struct op *op)
{
	struct td_metrics value = { op->number * U8_MAX, op->number ? SHARES : 0 };
	int want = model_topdown(&run->model, m);

	say(run, "set the topdown registers of e%d to %llu slots", op->member, value.slots);
	if (!want) {
		m->regs = value;
		run->loads++;
	}
	compare(run, m, "the result", perf_event_topdown_metrics(event_of(run, m), &value), want);
	return true;
}

static bool op_get_topdown(struct run *run, struct member *m, const struct op *op)
{
	struct td_metrics value;
	int err = perf_event_topdown_read(event_of(run, m), &value);

	say(run, "get the topdown registers of e%d", op->member);
	if (compare(run, m, "the result", err, model_topdown(&run->model, m)) && !err) {
		compare(run, m, "the slots register", value.slots, m->regs.slots);
		compare(run, m, "the metrics register", value.metric, m->regs.metric);
	}
	return true;
}

/* What has to be at &op.member. Types that are listed twice come twice as often. */
enum need { NO_EVENT, AN_EVENT, ANYTHING };

static const struct op_type {
	bool		(*run)(struct run *run, struct member *m, const struct op *op);
	enum need	need;
} op_types[] = {
	{ op_create,		NO_EVENT },
	{ op_join,		NO_EVENT },
	{ op_join,		NO_EVENT },
	{ op_join,		NO_EVENT },
	{ op_join,		NO_EVENT },
	{ op_coexist,		AN_EVENT },
	{ op_enable,		AN_EVENT },
	{ op_disable,		AN_EVENT },
	{ op_tick,		ANYTHING },
	{ op_read,		AN_EVENT },
	{ op_read_group,	AN_EVENT },
	{ op_release,		AN_EVENT },
	{ op_set_topdown,	AN_EVENT },
	{ op_get_topdown,	AN_EVENT },
};

static int model_state(struct member *m)
{
	if (m->stopped)
		return PERF_EVENT_STATE_ERROR;
	if (!m->on)
		return PERF_EVENT_STATE_OFF;

	return is_counting(m, ON_SELF) ? PERF_EVENT_STATE_ACTIVE : PERF_EVENT_STATE_INACTIVE;
}

static void compare_groups(struct run *run)
{
	for (struct member *m = NULL; next_member(&run->model, &m);) {
		struct perf_event *event = event_of(run, m);

		compare(run, m, "having the right leader",
			event->group_leader == event_of(run, m->leader), true);
		compare(run, m, "the size of the group", event->group_leader->nr_siblings + 1,
			group_size(&run->model, m->leader));
		compare(run, m, "the state", event->state, model_state(m));

		if (is_runnable(m))
			run->idle[index_of(run, m)] = false;
	}
}

/* Play the round without the operation at index @omit, which may be -1. */
static bool round_fails(struct run *run, int omit)
{
	memset(run->model.members, 0, sizeof(run->model.members));
	run->differs = false;

	for (int i = 0; i < run->length && !run->differs; i++) {
		const struct op *op = &run->round[i];
		const struct op_type *type = &op_types[op->type];
		struct member *m = &run->model.members[op->member];

		if (i == omit || type->need == (m->leader ? NO_EVENT : AN_EVENT))
			continue;

		run->done += type->run(run, m, op);
		if (!run->differs)
			compare_groups(run);
	}

	for (struct member *m = NULL; next_member(&run->model, &m);) {
		if (!run->differs)
			compare_count(run, m);
	}

	for (int i = 0; i < NR_MEMBERS; i++) {
		if (run->events[i])
			perf_test_release(run->test, run->events[i]);
		run->events[i] = NULL;
	}
	return run->differs;
}

static void draw_round(struct run *run, struct rnd_state *random)
{
	run->length = ROUND_LENGTH;
	for (struct op *op = run->round; op < run->round + ROUND_LENGTH; op++) {
		op->type = prandom_u32_state(random) % ARRAY_SIZE(op_types);
		op->member = prandom_u32_state(random) % NR_MEMBERS;
		op->other = prandom_u32_state(random) % NR_MEMBERS;
		op->kind = prandom_u32_state(random) % NR_KINDS;
		op->home = prandom_u32_state(random) % NR_HOMES;
		op->number = prandom_u32_state(random) % 8;
		op->disabled = prandom_u32_state(random) % 4 == 0;
		op->stray = prandom_u32_state(random) % 8 == 0;
	}
}

static void shrink_round(struct run *run)
{
	int before;

	do {
		before = run->length;
		for (int i = run->length - 1; i >= 0; i--) {
			if (!round_fails(run, i))
				continue;

			run->length--;
			memmove(&run->round[i], &run->round[i + 1],
				(run->length - i) * sizeof(struct op));
		}
	} while (run->length < before);
}

/* If the events and the model part, log a short way to get there. */
static bool find_difference(struct run *run, u64 first_seed, unsigned int nr)
{
	struct rnd_state random;

	prandom_seed_state(&random, first_seed);
	while (run->done < nr) {
		draw_round(run, &random);
		if (round_fails(run, -1)) {
			kunit_info(run->test, "seed %llu differs after %llu operations; in short:\n",
				   first_seed, run->done);
			shrink_round(run);
			run->verbose = true;
			round_fails(run, -1);
			return true;
		}
		cond_resched();
	}
	return false;
}

static struct run *start_run(struct kunit *test)
{
	struct run *run = kunit_kzalloc(test, sizeof(*run), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, run);
	run->test = test;
	run->mocks[0] = perf_test_mock(test);
	run->mocks[1] = mock_pmu_create(test, "kunit_mock2");
	run->worker = perf_test_worker(test);
	mock_topdown_enable(run->mocks[0]);
	return run;
}

static void groups_follow_model(struct kunit *test)
{
	struct run *run = start_run(test);

	KUNIT_ASSERT_FALSE(test, find_difference(run, seed, operations));
	kunit_info(test, "seed %llu: %llu operations, with %u moves, %u splits and %u topdown loads\n",
		   seed, run->done, run->model.moves, run->model.splits, run->loads);

	if (operations >= DEFAULT_OPERATIONS)
		KUNIT_EXPECT_TRUE(test, run->model.moves && run->model.splits && run->loads);
}

static void broken_model_gives_short_sequence(struct kunit *test)
{
	struct run *run = start_run(test);

	kunit_info(test, "this model is meant to differ\n");
	run->model.broken = true;

	KUNIT_ASSERT_TRUE(test, find_difference(run, 1, DEFAULT_OPERATIONS));
	KUNIT_EXPECT_TRUE(test, run->differs);
	KUNIT_EXPECT_LE(test, run->length, 8);
}

static struct kunit_case perf_group_model_cases[] = {
	KUNIT_CASE_SLOW(groups_follow_model),
	KUNIT_CASE_SLOW(broken_model_gives_short_sequence),
	{}
};

static struct kunit_suite perf_group_model_suite = {
	.name		= "perf_group_model",
	.init		= perf_test_init,
	.test_cases	= perf_group_model_cases,
};

kunit_test_suite(perf_group_model_suite);

MODULE_DESCRIPTION("KUnit test of perf event groups against a model");
MODULE_IMPORT_NS("EXPORTED_FOR_KUNIT_TESTING");
MODULE_LICENSE("GPL");
