// SPDX-License-Identifier: GPL-2.0
/*
 * KUnit test for records of calls: what their columns hold while counters come
 * and go, and what a child task starts with.
 *
 * The calls are marks, since those need no stack. Scenarios do a different power
 * of two of work in each step, so a wrong value tells which steps it has.
 */
#include <linux/perf_event.h>
#include <linux/seq_buf.h>

#include "../internal.h"
#include "toggle_fixtures.h"

#define DEPTH		4
#define TEXT_SIZE	512

struct call_record {
	struct perf_event_header	header;
	u64				id;
	u32				pid, tid;
	u64				start;
	u16				func, depth, flags, nr;
	struct {
		u64			call, total, self;
	}				values[];
};

struct profile {
	struct kunit		*test;
	struct task_struct	*task;
	struct perf_event	*recorder;
	struct perf_event	*on;
	struct perf_event	*off;
	/* How much of the buffer has been read. It never wraps. */
	u64			tail;
	char			text[TEXT_SIZE];
};

/* What mmap() does. The event frees the buffer. */
static void give_buffer(struct kunit *test, struct perf_event *event)
{
	struct perf_buffer *rb = rb_alloc(1, 0, -1, RING_BUFFER_WRITABLE);

	KUNIT_ASSERT_NOT_NULL(test, rb);
	list_add_rcu(&event->rb_entry, &rb->event_list);
	/* As rcu_assign_pointer(), on a pointer that is not marked for it. */
	smp_store_release(&event->rb, rb);
}

static struct perf_event *add_member(struct profile *p, struct perf_event_attr *attr, u32 flags)
{
	attr->inherit = 1;
	return task_member(p->test, p->task, attr, flags, p->recorder);
}

/* Only probes may ask for sites, so add the flag afterwards. site_hit() makes the records. */
static struct perf_event *add_toggler(struct profile *p, u32 flags)
{
	struct perf_event *event = add_member(p, DUMMY_ATTR(), flags | PERF_TOGGLE_FRAME);

	event->attr.toggle_flags |= PERF_TOGGLE_SITES;
	return event;
}

static struct profile *profile_task(struct kunit *test, struct task_struct *task, int columns,
				    int depth)
{
	struct profile *p = kunit_kzalloc(test, sizeof(*p), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, p);
	p->test = test;
	p->task = task;
	p->recorder = add_member(p, DUMMY_ATTR(.sample_max_stack = depth),
				 PERF_TOGGLE_CALLS | PERF_TOGGLE_COLUMN(columns));
	give_buffer(test, p->recorder);
	p->on = add_toggler(p, PERF_TOGGLE_ON);
	p->off = add_toggler(p, PERF_TOGGLE_OFF);
	return p;
}

static struct profile *profile(struct kunit *test, int columns)
{
	return profile_task(test, current, columns, DEPTH);
}

static struct perf_event *add_column(struct profile *p, struct perf_event_attr *attr, int column)
{
	return add_member(p, attr, PERF_TOGGLE_TARGET | PERF_TOGGLE_COLUMN(column));
}

/* A hit in user mode of the current task's copy of @toggler. */
static void site_hit(struct perf_event *toggler, char func)
{
	u64 record = PERF_TOGGLE_SITE(PERF_SITE_MARK, func, 0);
	struct pt_regs regs = {};
	struct perf_event *event;

#ifdef CONFIG_X86
	regs.cs = __USER_CS;
#endif

	guard(irqsave)();
	guard(rcu)();
	list_for_each_entry_rcu(event, &current->perf_event_ctxp->event_list, event_entry) {
		if ((event->parent ?: event) == toggler)
			perf_toggle_site(event, &record, &regs);
	}
}

static void enter(struct profile *p, char func)
{
	site_hit(p->on, func);
}

static void leave(struct profile *p, char func)
{
	site_hit(p->off, func);
}

/* The task is the current one, or shares its CPU. */
static void flush(struct profile *p)
{
	guard(raw_spinlock_irq)(&p->recorder->ctx->lock);
	perf_toggle_flush(p->recorder);
}

static struct call_record *next_record(struct profile *p)
{
	struct perf_buffer *rb = p->recorder->rb;
	struct call_record *record = rb->data_pages[0] + p->tail;

	if (p->tail == READ_ONCE(rb->user_page->data_head))
		return NULL;

	KUNIT_ASSERT_EQ(p->test, record->header.type, PERF_RECORD_CALL);
	KUNIT_EXPECT_EQ(p->test, record->id, p->recorder->id);
	p->tail += record->header.size;
	return record;
}

/* Each new record as its function or "task", and as total/self for each column. */
static const char *records(struct profile *p)
{
	struct call_record *record;
	struct seq_buf text;

	seq_buf_init(&text, p->text, TEXT_SIZE);
	while ((record = next_record(p))) {
		if (seq_buf_used(&text))
			seq_buf_puts(&text, ", ");
		if (record->flags & PERF_CALL_TASK)
			seq_buf_puts(&text, "task");
		else
			seq_buf_putc(&text, record->func);

		for (int i = 1; i < record->nr; i++)
			seq_buf_printf(&text, " %llu/%llu", record->values[i].total,
				       record->values[i].self);
	}
	return seq_buf_str(&text);
}

static void expect_reads(struct profile *p, struct perf_event *toggler, char func,
			 const char *expected)
{
	struct mock_pmu *mock = perf_test_mock(p->test);
	char log[64];

	scoped_guard(preempt) {
		mock_pmu_clear_log(mock);
		site_hit(toggler, func);
		strscpy(log, mock_pmu_log(mock));
	}
	KUNIT_EXPECT_STREQ(p->test, log, expected);
}

/* A second read at an edge would give the gate another count than the calls. */
static void hit_reads_a_column_once(struct kunit *test)
{
	struct profile *p = profile(test, 1);

	add_column(p, MOCK_ATTR(test), 1);
	add_member(p, MOCK_ATTR(test, .config = 2), PERF_TOGGLE_TARGET);

	expect_reads(p, p->on, 'f', "read(1) read(2) ");
	expect_reads(p, p->on, 'g', "read(1) ");
	expect_reads(p, p->off, 'g', "read(1) ");
	expect_reads(p, p->off, 'f', "read(1) read(2) ");
}

static void events_of_a_column_add_up(struct kunit *test)
{
	struct profile *p = profile(test, 2);
	struct perf_event *ticks = add_column(p, MOCK_ATTR(test), 1);
	struct perf_event *hits = add_column(p, SW_ATTR(HIT_WORK), 1);

	add_column(p, MOCK_ATTR(test, .config = 100), 2);
	perf_test_tick(test, 1);
	work(2);
	enter(p, 'f');
	perf_test_tick(test, 4);
	work(8);
	leave(p, 'f');
	flush(p);

	KUNIT_EXPECT_STREQ(test, records(p), "f 12/12 400/400, task 15/3 500/100");
	KUNIT_EXPECT_EQ(test, perf_test_count(ticks), 4);
	KUNIT_EXPECT_EQ(test, perf_test_count(hits), 8);
}

static void tick_elsewhere(void *test)
{
	perf_test_tick(test, 1000);
}

/* What a counter has when it stops reaches its event only after the gate has let go. */
static void column_is_scheduled_out(struct kunit *test)
{
	struct kthread_worker *worker = perf_test_worker(test);
	struct profile *p = profile(test, 1);
	struct perf_event *column = add_column(p, MOCK_ATTR(test), 1);

	enter(p, 'f');
	perf_test_tick(test, 1);
	perf_test_worker_call(worker, tick_elsewhere, test);
	enter(p, 'g');
	perf_test_tick(test, 2);
	perf_test_worker_call(worker, tick_elsewhere, test);
	perf_test_tick(test, 4);
	leave(p, 'g');
	perf_test_tick(test, 8);
	leave(p, 'f');

	KUNIT_EXPECT_STREQ(test, records(p), "g 6/6, f 15/9");
	KUNIT_EXPECT_EQ(test, perf_test_count(column), 15);
}

static void column_loses_its_counter(struct kunit *test)
{
	struct kthread_worker *worker = perf_test_worker(test);
	struct profile *p = profile(test, 1);
	struct perf_event *column = add_column(p, MOCK_ATTR(test), 1);
	struct perf_event *rivals[MOCK_NR_COUNTERS];

	enter(p, 'f');
	perf_test_tick(test, 1);
	perf_test_take_counters(test, rivals);
	KUNIT_ASSERT_EQ(test, column->state, PERF_EVENT_STATE_INACTIVE);

	/* The gate closes and opens without the column. */
	perf_test_tick(test, 2);
	leave(p, 'f');
	perf_test_tick(test, 4);
	enter(p, 'g');
	perf_test_tick(test, 8);

	perf_test_release(test, rivals[MOCK_NR_COUNTERS - 1]);
	perf_test_worker_call(worker, tick_elsewhere, test);
	perf_test_tick(test, 16);
	leave(p, 'g');
	flush(p);

	KUNIT_EXPECT_STREQ(test, records(p), "f 1/1, g 16/16, task 17/0");
	KUNIT_EXPECT_EQ(test, perf_test_count(column), 17);
}

static void column_loses_its_pmu(struct kunit *test)
{
	struct profile *p = profile(test, 2);

	add_column(p, MOCK_ATTR(test), 1);
	add_column(p, SW_ATTR(HIT_WORK), 2);
	enter(p, 'f');
	perf_test_tick(test, 1);
	work(2);
	mock_pmu_unregister(perf_test_mock(test));
	enter(p, 'g');
	work(4);
	leave(p, 'g');
	leave(p, 'f');

	KUNIT_EXPECT_STREQ(test, records(p), "g 0/0 4/4, f 1/1 6/2");
}

/* As task-clock can. The column waits until the count has caught up. */
static void count_steps_back(struct kunit *test)
{
	struct profile *p = profile(test, 1);
	struct perf_event *column = add_column(p, MOCK_ATTR(test), 1);

	enter(p, 'f');
	perf_test_tick(test, 8);
	enter(p, 'g');
	local64_sub(2, &column->count);
	leave(p, 'g');
	perf_test_tick(test, 16);
	leave(p, 'f');

	KUNIT_EXPECT_STREQ(test, records(p), "g 0/0, f 22/22");
}

static void call_from_driver(void *p)
{
	enter(p, 'd');
	leave(p, 'd');
}

/* As probes inside the driver would. */
static void call_inside_a_hit_is_lost(struct kunit *test)
{
	struct profile *p = profile(test, 1);

	add_column(p, MOCK_ATTR(test), 1);
	enter(p, 'f');
	perf_test_tick(test, 1);
	scoped_guard(preempt) {
		perf_test_mock(test)->read_hook = (struct mock_hook){ call_from_driver, p };
		enter(p, 'g');
	}
	perf_test_tick(test, 2);
	leave(p, 'g');
	leave(p, 'f');

	KUNIT_EXPECT_STREQ(test, records(p), "g 2/2, f 3/1");
	KUNIT_EXPECT_EQ(test, atomic64_read(&p->on->lost_samples), 1);
}

static void enter_and_tick(void *data)
{
	struct profile *p = data;

	perf_test_tick(p->test, 1);
	enter(p, 'f');
	perf_test_tick(p->test, 2);
}

static void tick_and_leave(void *data)
{
	struct profile *p = data;

	perf_test_tick(p->test, 8);
	leave(p, 'f');
	perf_test_tick(p->test, 16);
}

static void flush_of_another_task(struct kunit *test)
{
	struct kthread_worker *worker = perf_test_worker(test);
	struct profile *p = profile_task(test, worker->task, 1, DEPTH);

	add_column(p, MOCK_ATTR(test), 1);
	perf_test_worker_call(worker, enter_and_tick, p);
	perf_test_tick(test, 4);
	flush(p);
	KUNIT_EXPECT_STREQ(test, records(p), "f 2/2, task 3/1");

	perf_test_worker_call(worker, tick_and_leave, p);
	perf_test_worker_exit(test, worker);
	KUNIT_EXPECT_STREQ(test, records(p), "f 8/8, task 24/16");
}

static const struct fork_case {
	const char	*name;
	int		depth;
	unsigned long	clone_flags;
	const char	*records;
} fork_cases[] = {
	{ "thread", DEPTH, 0, "task 24/24" },
	{ "vfork", DEPTH, CLONE_VFORK, "f 8/8, g 24/16, task 24/0" },
	{ "past the limit", 1, CLONE_VFORK, "g 24/24, task 24/0" },
	{ "greatest depth", PERF_CALL_MAX_DEPTH, CLONE_VFORK, "f 8/8, g 24/16, task 24/0" },
};

KUNIT_ARRAY_PARAM_DESC(fork, fork_cases, name);

static void fork_inside_calls(struct kunit *test)
{
	const struct fork_case *c = test->param_value;
	struct profile *p = profile_task(test, current, 1, c->depth);

	add_column(p, MOCK_ATTR(test), 1);
	enter(p, 'g');
	enter_and_tick(p);
	records(p);

	run_child(test, tick_and_leave, p, c->clone_flags);
	KUNIT_EXPECT_STREQ(test, records(p), c->records);

	/* The child has changed nothing here. */
	leave(p, 'f');
	leave(p, 'g');
	KUNIT_EXPECT_STREQ(test, records(p), c->depth > 1 ? "f 2/2, g 3/1" : "g 3/3");
}

/* The last value of the last call is at the very end of the allocation. */
static void both_limits_at_once(struct kunit *test)
{
	struct profile *p = profile_task(test, current, PERF_CALL_MAX_COLUMNS, PERF_CALL_MAX_DEPTH);
	struct call_record *record;

	add_column(p, MOCK_ATTR(test), PERF_CALL_MAX_COLUMNS);
	for (int i = 0; i <= PERF_CALL_MAX_DEPTH; i++) {
		enter(p, 'f');
		perf_test_tick(test, 1);
	}
	leave(p, 'f');
	leave(p, 'f');

	record = next_record(p);
	KUNIT_ASSERT_NOT_NULL(test, record);
	KUNIT_EXPECT_EQ(test, record->flags, PERF_CALL_BEGIN | PERF_CALL_DEEP);

	record = next_record(p);
	KUNIT_ASSERT_NOT_NULL(test, record);
	KUNIT_ASSERT_EQ(test, record->nr, PERF_CALL_MAX_COLUMNS + 1);
	KUNIT_EXPECT_EQ(test, record->depth, PERF_CALL_MAX_DEPTH - 1);
	KUNIT_EXPECT_EQ(test, record->values[PERF_CALL_MAX_COLUMNS].self, 2);
}

static const struct limit_case {
	const char	*name;
	int		columns;
	int		depth;
	int		err;
} limit_cases[] = {
	{ "least", 0, 1, 0 },
	{ "most", PERF_CALL_MAX_COLUMNS, PERF_CALL_MAX_DEPTH, 0 },
	{ "too many columns", PERF_CALL_MAX_COLUMNS + 1, 1, -EINVAL },
	{ "too deep", 0, PERF_CALL_MAX_DEPTH + 1, -EOVERFLOW },
	{ "no depth", 0, 0, -EINVAL },
};

KUNIT_ARRAY_PARAM_DESC(limit, limit_cases, name);

static void limits(struct kunit *test)
{
	const struct limit_case *c = test->param_value;
	struct perf_event_attr *attr = DUMMY_ATTR(.sample_max_stack = c->depth);

	attr->toggle_flags = PERF_TOGGLE_CALLS | PERF_TOGGLE_COLUMN(c->columns);
	KUNIT_EXPECT_EQ(test, perf_toggle_check_attr(attr), c->err);
}

static struct kunit_case perf_toggle_calls_cases[] = {
	KUNIT_CASE(hit_reads_a_column_once),
	KUNIT_CASE(events_of_a_column_add_up),
	KUNIT_CASE(column_is_scheduled_out),
	KUNIT_CASE(column_loses_its_counter),
	KUNIT_CASE(column_loses_its_pmu),
	KUNIT_CASE(count_steps_back),
	KUNIT_CASE(call_inside_a_hit_is_lost),
	KUNIT_CASE(flush_of_another_task),
	KUNIT_CASE_PARAM(fork_inside_calls, fork_gen_params),
	KUNIT_CASE(both_limits_at_once),
	KUNIT_CASE_PARAM(limits, limit_gen_params),
	{}
};

static struct kunit_suite perf_toggle_calls_suite = {
	.name		= "perf_toggle_calls",
	.init		= perf_test_init,
	.test_cases	= perf_toggle_calls_cases,
};

kunit_test_suite(perf_toggle_calls_suite);
