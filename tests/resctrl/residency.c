// SPDX-License-Identifier: GPL-2.0
/*
 * Runs resctrl's measurement of residency, which tests/resctrl.test cuts out of
 * pseudo_lock.c as measurement.h. Both of its events count instructions here.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/kprobes.h>
#include <linux/module.h>
#include <linux/perf_event.h>
#include <linux/resctrl.h>

#include <asm/msr.h>

#define INSTRUCTIONS	0xc0
#define LINE_SIZE	64
#define MAX_LINES	2000
#define MAX_TAKEN	16

static unsigned int taken;
module_param(taken, uint, 0);
MODULE_PARM_DESC(taken, "Counters that other pinned events hold meanwhile");

/* The kernel does not export the first, nor the second without the topic "modules". */
static typeof(x86_perf_rdpmc_index) *rdpmc_index;
static typeof(perf_event_read_local) *read_local;
#define x86_perf_rdpmc_index rdpmc_index
#define perf_event_read_local read_local

#include "measurement.h"

static void measure(unsigned int lines)
{
	static char memory[MAX_LINES * LINE_SIZE];
	struct pseudo_lock_region region = {
		.kmem = memory, .size = lines * LINE_SIZE, .line_size = LINE_SIZE,
	};
	struct residency_counts counts;

	measure_residency_fn(&perf_miss_attr, &perf_hit_attr, &region, &counts);
	pr_info("%u taken, %u lines: %llu hits, %llu misses\n", taken, lines,
		counts.hits_after - counts.hits_before, counts.miss_after - counts.miss_before);
}

static void *find_function(const char *name)
{
	struct kprobe probe = { .symbol_name = name };

	if (register_kprobe(&probe))
		return NULL;
	unregister_kprobe(&probe);
	return probe.addr;
}

static int __init residency_init(void)
{
	struct perf_event *others[MAX_TAKEN];
	unsigned int nr;
	int err = 0;

	if (taken > MAX_TAKEN || num_online_cpus() > 1)
		return -EINVAL;

	rdpmc_index = find_function("x86_perf_rdpmc_index");
	read_local = find_function("perf_event_read_local");
	if (!rdpmc_index || !read_local)
		return -ENOENT;

	perf_miss_attr.config = INSTRUCTIONS;
	perf_hit_attr.config = INSTRUCTIONS;
	for (nr = 0; nr < taken; nr++) {
		others[nr] = perf_event_create_kernel_counter(&perf_miss_attr, 0, NULL, NULL, NULL);
		if (IS_ERR(others[nr])) {
			err = PTR_ERR(others[nr]);
			goto release;
		}
	}

	measure(MAX_LINES / 2);
	measure(MAX_LINES);
release:
	while (nr--)
		perf_event_release_kernel(others[nr]);
	return err;
}
module_init(residency_init);

static void __exit residency_exit(void)
{
}
module_exit(residency_exit);

MODULE_DESCRIPTION("resctrl's measurement of residency, outside resctrl");
MODULE_LICENSE("GPL");
