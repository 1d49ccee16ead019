// SPDX-License-Identifier: GPL-2.0
/* The code that is counted, and the probes at its edges. */
#include "bench.h"

#define FUNCTION_LENGTH		100
/* The stub for a system call that is not implemented: set the error, return. */
#define STUB_LENGTH		2

static struct perf_event_attr uprobe_edge(bool end)
{
	return uprobe(function, end);
}

static double function_length(bool user_only)
{
	return FUNCTION_LENGTH;
}

static inline void raw_syscall(long nr)
{
	register long x8 asm("x8") = nr;

	asm volatile("svc #0" : : "r" (x8) : "x0", "memory");
}

static void call_getppid(void)
{
	raw_syscall(__NR_getppid);
}

static void call_stub(void)
{
	raw_syscall(__NR_nfsservctl);
}

static struct perf_event_attr kprobe_edge(bool end)
{
	return kprobe("__arm64_sys_getppid", end);
}

static struct perf_event_attr syscall_edge(bool end)
{
	return tracepoint("syscalls", end ? "sys_exit_getppid" : "sys_enter_getppid");
}

static double getppid_length(bool user_only)
{
	if (user_only)
		return 0;
	return per_pass(clock_meter, call_getppid) - per_pass(clock_meter, call_stub) + STUB_LENGTH;
}

const struct region regions[] = {
	{ "uprobe", function, uprobe_edge, function_length },
	{ "kprobe", call_getppid, kprobe_edge, getppid_length },
	{ "syscall", call_getppid, syscall_edge, getppid_length },
	{}
};
