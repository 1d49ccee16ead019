// SPDX-License-Identifier: GPL-2.0
/* The ways to count a region. A process starts one of them, once. */
#include "bench.h"

/* What the group kfunc stores. */
struct group {
	__u64 nr, enabled, running;
	__u64 values[MAX_COUNTERS];
};

static void (*region_pass)(void);
static int fds[MAX_COUNTERS], nr_counters;
static __u64 own_sums[MAX_COUNTERS], *sums = own_sums;

/* One group of instruction counters, whose leader has the rest of @leader. */
static void open_counters(struct perf_event_attr leader, int counters, bool user_only)
{
	struct perf_event_attr attr = { HARDWARE(INSTRUCTIONS), .exclude_kernel = user_only };

	leader.type = attr.type;
	leader.config = attr.config;
	leader.exclude_kernel = user_only;
	fds[0] = open_self(leader);
	for (int i = 1; i < counters; i++)
		fds[i] = open_event(attr, 0, -1, fds[0]);
	nr_counters = counters;
}

static __u64 leader_total(void)
{
	return read_count(fds[0]);
}

static __u64 summed_total(void)
{
	return sums[0];
}

static int open_togglers(const struct region *region)
{
	int on = open_self(member(region->edge(false), PERF_TOGGLE_ON | PERF_TOGGLE_NEST,
				  NEW_GATE));

	open_self(member(region->edge(true), PERF_TOGGLE_OFF, on));
	return on;
}

static struct counting start_toggle(const struct region *region, int counters, bool user_only)
{
	open_counters(member(ATTR(), PERF_TOGGLE_TARGET, open_togglers(region)), counters,
		      user_only);
	return (struct counting){ region->pass, leader_total };
}

/* Targets that no edge feeds, so that only the cost of the edge shows. */
static struct counting start_software(const struct region *region, int counters, bool user_only)
{
	int gate = open_togglers(region);

	while (counters--)
		open_target(ATTR(SOFTWARE(PAGE_FAULTS)), gate);
	return (struct counting){ region->pass };
}

static struct counting start_probes(const struct region *region, int counters, bool user_only)
{
	open_self(region->edge(false));
	open_self(region->edge(true));
	return (struct counting){ region->pass };
}

/* For all tasks, which spares a uprobe the search for the task's own event. */
static int attach_everywhere(struct perf_event_attr probe, const struct bpf_insn *insns,
			     unsigned int count)
{
	int event = open_event(probe, -1, 0, -1);

	must(ioctl(event, PERF_EVENT_IOC_SET_BPF, load_program(probe, insns, count)), "attach");
	return event;
}

static struct counting start_empty(const struct region *region, typeof(attach_program) attach)
{
	const struct bpf_insn insns[] = { BPF_MOV64_IMM(BPF_REG_0, 0), BPF_EXIT_INSN() };

	for (int end = 0; end < 2; end++)
		attach(region->edge(end), insns, COUNT_OF(insns));
	return (struct counting){ region->pass };
}

static struct counting start_floor(const struct region *region, int counters, bool user_only)
{
	return start_empty(region, attach_everywhere);
}

static struct counting start_task_floor(const struct region *region, int counters, bool user_only)
{
	return start_empty(region, attach_program);
}

struct program {
	struct bpf_insn insns[64];
	unsigned int count;
};

static void append(struct program *program, const struct bpf_insn *insns, size_t size)
{
	memcpy(program->insns + program->count, insns, size);
	program->count += size / sizeof(*insns);
}

#define INSNS(...)		((const struct bpf_insn[]){ __VA_ARGS__ })
#define EMIT(program, ...)	append(program, INSNS(__VA_ARGS__), sizeof(INSNS(__VA_ARGS__)))

/* Take R0 off sum @i, which R6 points to, at the start, and add it at the end. */
static void emit_sum(struct program *program, int i, bool end)
{
	EMIT(program,
	     BPF_LDX_MEM(BPF_DW, BPF_REG_1, BPF_REG_6, i * sizeof(__u64)),
	     BPF_ALU64_REG(end ? BPF_ADD : BPF_SUB, BPF_REG_1, BPF_REG_0),
	     BPF_STX_MEM(BPF_DW, BPF_REG_6, BPF_REG_1, i * sizeof(__u64)));
}

static void emit_helper_reads(struct program *program, int events, bool end)
{
	for (int i = 0; i < nr_counters; i++) {
		EMIT(program,
		     BPF_LD_MAP_FD(BPF_REG_1, events),
		     BPF_MOV64_IMM(BPF_REG_2, i),
		     BPF_EMIT_CALL(BPF_FUNC_perf_event_read));
		emit_sum(program, i, end);
	}
}

static void emit_group_read(struct program *program, int events, bool end)
{
	int kfunc = find_btf(BTF_KIND_FUNC, "bpf_perf_event_read_group", NULL);
	int size = sizeof(struct group);

	if (!kfunc)
		errx(EXIT_FAILURE, "the kernel has no bpf_perf_event_read_group()");
	EMIT(program,
	     BPF_LD_MAP_FD(BPF_REG_1, events),
	     BPF_MOV64_IMM(BPF_REG_2, 0),
	     BPF_MOV64_REG(BPF_REG_3, BPF_REG_FP),
	     BPF_ALU64_IMM(BPF_ADD, BPF_REG_3, -size),
	     BPF_MOV64_IMM(BPF_REG_4, offsetof(struct group, values[nr_counters])),
	     BPF_CALL_KFUNC(kfunc));
	for (int i = 0; i < nr_counters; i++) {
		EMIT(program, BPF_LDX_MEM(BPF_DW, BPF_REG_0, BPF_REG_FP,
					  (int)offsetof(struct group, values[i]) - size));
		emit_sum(program, i, end);
	}
}

/* No lookup by task, no check for errors, no atomics: less than a real tool needs. */
static struct counting start_pair(const struct region *region, int counters, bool user_only,
				  void (*emit_reads)(struct program *, int, bool))
{
	int events = create_map(BPF_MAP_TYPE_PERF_EVENT_ARRAY, sizeof(int), counters, 0), map;

	sums = create_shared_value(sizeof(own_sums), &map);
	open_counters(ATTR(), counters, user_only);
	for (int i = 0; i < counters; i++)
		store_event(events, i, fds[i]);

	for (int end = 0; end < 2; end++) {
		struct program program = {};

		EMIT(&program, BPF_LD_MAP_VALUE(BPF_REG_6, map, 0));
		emit_reads(&program, events, end);
		EMIT(&program, BPF_MOV64_IMM(BPF_REG_0, 0), BPF_EXIT_INSN());
		attach_everywhere(region->edge(end), program.insns, program.count);
	}
	return (struct counting){ region->pass, summed_total };
}

static struct counting start_bpf(const struct region *region, int counters, bool user_only)
{
	return start_pair(region, counters, user_only, emit_helper_reads);
}

static struct counting start_kfunc(const struct region *region, int counters, bool user_only)
{
	return start_pair(region, counters, user_only, emit_group_read);
}

/* The siblings follow their leader, so that one call at each edge does. */
static void ioctl_pass(void)
{
	ioctl(fds[0], PERF_EVENT_IOC_ENABLE, 0);
	region_pass();
	ioctl(fds[0], PERF_EVENT_IOC_DISABLE, 0);
}

static struct counting start_ioctl(const struct region *region, int counters, bool user_only)
{
	open_counters(ATTR(.disabled = 1), counters, user_only);
	region_pass = region->pass;
	return (struct counting){ ioctl_pass, leader_total };
}

static void read_pass(void)
{
	__u64 before[1 + MAX_COUNTERS], after[1 + MAX_COUNTERS];
	int first = nr_counters > 1;

	if (read(fds[0], before, sizeof(before)) < 0)
		err(EXIT_FAILURE, "read");
	region_pass();
	if (read(fds[0], after, sizeof(after)) < 0)
		err(EXIT_FAILURE, "read");
	for (int i = 0; i < nr_counters; i++)
		sums[i] += after[first + i] - before[first + i];
}

static struct counting start_read(const struct region *region, int counters, bool user_only)
{
	open_counters(ATTR(.read_format = counters > 1 ? PERF_FORMAT_GROUP : 0), counters,
		      user_only);
	region_pass = region->pass;
	return (struct counting){ read_pass, summed_total };
}

const struct method methods[] = {
	{ "floor", start_floor, 0, 0 },
	{ "task-floor", start_task_floor, 0, 0 },
	{ "probes", start_probes, 0, 0 },
	{ "toggle", start_toggle, 1, MAX_COUNTERS },
	{ "bpf", start_bpf, 1, MAX_COUNTERS },
	{ "kfunc", start_kfunc, 1, MAX_COUNTERS },
	{ "ioctl", start_ioctl, 1, MAX_COUNTERS },
	{ "read", start_read, 1, MAX_COUNTERS },
	{ "software", start_software, 1, 100 },
	{}
};
