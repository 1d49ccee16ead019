// SPDX-License-Identifier: GPL-2.0
/*
 * A process that knows what its inherited gate has to count, while a thread of
 * it adds other members, and CPUs and the PMU come and go.
 *
 * Interrupts and NMIs enter and leave a NEST gate too. No work is done between
 * their two hits, so they change no count, wherever they arrive.
 */
#include "stress.h"

#define WALKS		3

#define COUNTER(...)	ATTR(.type = STRESS_PMU, .config = 1, __VA_ARGS__)

/* Those on the stress PMU are negative if it was not there. */
enum { ON, OFF, LEAVE, ENTER, HITS, TICKS, WILD_ON, WILD_OFF, TWIN_A, TWIN_B, NR_FDS };

static struct round {
	struct ledger	*ledger;
	unsigned int	epoch;
	unsigned int	meddler_seed;
	atomic_bool	over;
	int		fds[NR_FDS];
	/* What a reset has left: the counts of tasks that have exited. */
	atomic_ullong	left[NR_FDS];
} this;

/* It outlives the rounds, so that its members outlive their gates' togglers. */
static struct pool pool;

static bool pmu_stayed(void)
{
	return this.epoch % 2 && shared->pmu_epoch == this.epoch;
}

static int open_member(struct perf_event_attr attr, __u32 flags, int gate, int leader)
{
	int fd = try_open(inherited(member(attr, flags, gate)), 0, -1, leader, 0);

	require(fd >= 0 || (attr.type == STRESS_PMU && !pmu_stayed()), "%s", strerror(-fd));
	if (fd >= 0)
		tally(gate == NEW_GATE ? OPEN : JOIN);
	return fd;
}

static void open_exact_gate(int *fds, __u32 mode)
{
	fds[ON] = open_member(tracepoints.on, PERF_TOGGLE_ON | mode, NEW_GATE, -1);
	fds[OFF] = open_member(tracepoints.off, PERF_TOGGLE_OFF, fds[ON], -1);
	fds[HITS] = open_member(tracepoints.work, PERF_TOGGLE_TARGET, fds[OFF], -1);
	fds[TICKS] = open_member(COUNTER(), PERF_TOGGLE_TARGET, fds[HITS], -1);

	if (mode & PERF_TOGGLE_NEST) {
		fds[LEAVE] = open_member(tracepoints.leave, PERF_TOGGLE_OFF, fds[ON], -1);
		fds[ENTER] = open_member(tracepoints.enter, PERF_TOGGLE_ON, fds[ON], -1);
	}
}

/* Nobody knows when overflows move this gate, but its two targets have to agree. */
static void open_wild_gate(int *fds)
{
	struct perf_event_attr cycles = { HARDWARE(CPU_CYCLES), .sample_period = shared->period };
	struct perf_event_attr clock = { SOFTWARE(TASK_CLOCK), .sample_period = shared->period };

	clock.sample_period += below(2 * shared->period);
	fds[WILD_ON] = open_member(cycles, PERF_TOGGLE_ON, NEW_GATE, -1);
	fds[WILD_OFF] = open_member(clock, PERF_TOGGLE_OFF, fds[WILD_ON], -1);
	fds[TWIN_A] = open_member(COUNTER(), PERF_TOGGLE_TARGET, fds[WILD_ON], -1);
	if (fds[TWIN_A] >= 0)
		fds[TWIN_B] = open_member(COUNTER(), 0, NEW_GATE, fds[TWIN_A]);
}

/*
 * The count since the last reset. Returns false if it says nothing, because the
 * PMU has begun to go.
 */
static bool read_target(int target, __u64 *count)
{
	ssize_t size = read(this.fds[target], count, sizeof(*count));

	if (target != HITS && !pmu_stayed())
		return false;

	require(size == sizeof(*count), "%s", strerror(errno));
	*count -= this.left[target];
	return true;
}

/* From another CPU, a count neither goes back nor runs ahead of the work. */
static void watch(int target)
{
	unsigned int resets = this.ledger->resets;
	__u64 first, second, expected;

	if (!read_target(target, &first) || !read_target(target, &second))
		return;

	expected = this.ledger->expected;
	if (resets % 2 == 0 && resets == this.ledger->resets)
		require(first <= second && second <= expected, "target %d: %llu, %llu of %llu",
			target, first, second, expected);
	tally(READ);
}

static void *run_meddler(void *unused)
{
	random_state = this.meddler_seed;
	while (!this.over) {
		meddle(&pool);
		if (!below(4))
			watch(below(2) ? HITS : TICKS);
	}
	return NULL;
}

static void control_targets(unsigned long request, enum kind kind)
{
	control(this.fds[HITS], request);
	require(!ioctl(this.fds[TICKS], request, 0) || !pmu_stayed(), "%s", strerror(errno));
	tally(kind);
}

static void reset_targets(struct ledger *ledger)
{
	__u64 rest;

	ledger->resets++;
	control_targets(PERF_EVENT_IOC_RESET, RESET);
	for (int target = HITS; target <= TICKS && read_target(target, &rest); target++) {
		require(rest + own_work <= ledger->expected, "target %d: %llu of %llu, %lld own",
			target, rest, ledger->expected, own_work);
		this.left[target] += rest;
	}
	ledger->expected = 0;
	own_work = 0;
	ledger->resets++;
}

static void between_walks(struct ledger *ledger)
{
	if (!below(4))
		reset_targets(ledger);

	ledger->enabled = below(6);
	if (ledger->enabled)
		control_targets(PERF_EVENT_IOC_ENABLE, ENABLE);
	else
		control_targets(PERF_EVENT_IOC_DISABLE, DISABLE);
}

static void check_target(int target, long depth, enum kind kind)
{
	__u64 count, expected = this.ledger->expected;

	if (!read_target(target, &count))
		return;

	require(count == expected, "target %d: %llu for %llu, mode %#x, depth %lld for %ld",
		target, count, expected, this.ledger->mode, depth_of(this.fds[ON]), depth);
	tally(kind);
}

static void check_twins(struct ledger *ledger)
{
	__u64 a, b;

	if (this.fds[TWIN_B] < 0 || !read_target(TWIN_A, &a) || !read_target(TWIN_B, &b))
		return;

	require(a == b && a <= ledger->all_work, "%llu and %llu of %llu", a, b, ledger->all_work);
	if (a && a < ledger->all_work)
		tally(OVERFLOW_GATE);
}

static void tally_interrupts(int toggler)
{
	__u64 count = toggler < 0 ? 0 : read_count(toggler);

	shared->tally[IRQ_EDGE] += count % STRESS_NMI_WEIGHT;
	shared->tally[NMI_EDGE] += count / STRESS_NMI_WEIGHT;
}

void checker_round(int index)
{
	struct ledger *ledger = &shared->ledgers[index];
	pthread_t meddler;
	long depth = 0;

	*ledger = (struct ledger){ .enabled = true, .last_child = getpid() };
	ledger->mode = (below(4) ? PERF_TOGGLE_NEST : 0) | (below(2) ? PERF_TOGGLE_INVERT : 0) |
		       (below(2) ? PERF_TOGGLE_USER_FRAME : 0);

	own_work = 0;
	this = (struct round){ ledger, shared->pmu_epoch, new_seed() };
	memset(this.fds, -1, sizeof(this.fds));
	open_exact_gate(this.fds, ledger->mode);
	if (below(4))
		open_wild_gate(this.fds);

	pool.ledger = ledger;
	pool.gate = this.fds[ON];
	meddler = start_thread(run_meddler, NULL);

	for (int i = 0; i < WALKS && !shared->stop; i++) {
		depth = walk(ledger, depth, 0);
		check_target(HITS, depth, EXACT_HITS);
		check_target(TICKS, depth, EXACT_COUNTER);
		check_twins(ledger);
		between_walks(ledger);

		/* A new round can use the PMU again. */
		if (shared->pmu_epoch != this.epoch)
			break;
	}
	tally_interrupts(this.fds[ENTER]);

	this.over = true;
	pthread_join(meddler, NULL);
	for (int i = 0, first = below(NR_FDS); i < NR_FDS; i++) {
		if (!close(this.fds[(first + i) % NR_FDS]))
			tally(CLOSE);
	}
}
