// SPDX-License-Identifier: GPL-2.0
/*
 * What has to outlast the other modules: the PMU's counter and the tally. In
 * debugfs, a write to "stress" is a tick, and a read gives the tally.
 */
#include <linux/debugfs.h>
#include <linux/seq_file.h>

#include "stress.h"

static ullong seed;
module_param(seed, ullong, 0);

DEFINE_PER_CPU(u64, stress_counter);
EXPORT_PER_CPU_SYMBOL_GPL(stress_counter);
atomic64_t stress_ticks;
EXPORT_SYMBOL_GPL(stress_ticks);
atomic_t stress_pmu_epoch;
EXPORT_SYMBOL_GPL(stress_pmu_epoch);

/* A kind without a name cannot happen in this kernel. */
static const char *const names[NR_KINDS] = {
	[KIND_CREATE]		= "create a leader",
	[KIND_JOIN]		= "join a group",
	[KIND_MOVE]		= "move a group to a PMU",
	[KIND_ENABLE]		= "enable",
	[KIND_DISABLE]		= "disable",
	[KIND_COEXIST]		= "set coexist",
	[KIND_RELEASE]		= "release",
	[KIND_READ]		= "read",
	[KIND_READ_STOPPED]	= "read an event that a split stopped",
	[KIND_READ_REVOKED]	= "read an event whose PMU went",
	[KIND_READ_UNPLUGGED]	= "read an event whose CPU went",
	[KIND_GROUP_READ]	= "group read in a task",
	[KIND_GROUP_READ_IRQ]	= "group read in an interrupt",
	[KIND_GROUP_READ_AGAIN]	= "group read that met a change",
	[KIND_TOPDOWN_SET]	= "set topdown",
	[KIND_TOPDOWN_GET]	= "get topdown",
	[KIND_MIGRATE]		= "migrate",
	[KIND_EXACT_GROUP]	= "exact check of a group",
	[KIND_EXACT_SPLIT]	= "exact check of a split",
	[KIND_OVERFLOW]		= "hardware overflow",
#ifdef CONFIG_X86
	[KIND_GROUP_READ_NMI]	= "group read in an NMI",
#endif
#ifdef CONFIG_LOCKDEP
	[KIND_HANDOVER]		= "change of CPU between two locks",
#endif
};

static atomic_long_t tally[NR_KINDS];
static struct dentry *file;

void stress_tally(enum stress_kind kind)
{
	atomic_long_inc(&tally[kind]);
}
EXPORT_SYMBOL_GPL(stress_tally);

void stress_tick(void)
{
	atomic64_inc_return(&stress_ticks);
	this_cpu_inc(stress_counter);
	stress_interrupt_soon();
}
EXPORT_SYMBOL_GPL(stress_tick);

static int stress_show(struct seq_file *m, void *unused)
{
	for (int kind = 0; kind < NR_KINDS; kind++) {
		if (names[kind])
			seq_printf(m, "%ld %s\n", atomic_long_read(&tally[kind]), names[kind]);
	}
	return 0;
}

static ssize_t stress_write(struct file *file, const char __user *text, size_t size, loff_t *pos)
{
	stress_tick();
	return size;
}
DEFINE_SHOW_STORE_ATTRIBUTE(stress);

static int __init base_init(void)
{
	int cpu, err;

	/* A read on the wrong CPU is then far off. */
	for_each_possible_cpu(cpu)
		per_cpu(stress_counter, cpu) = (u64)cpu << 40;

	err = stress_interrupts_start(seed);
	if (!err)
		file = debugfs_create_file("stress", 0600, NULL, NULL, &stress_fops);
	return err;
}
module_init(base_init);

static void __exit base_exit(void)
{
	debugfs_remove(file);
	stress_interrupts_stop();
}
module_exit(base_exit);

MODULE_DESCRIPTION("perf stress test: counter, tally and interrupts");
MODULE_LICENSE("GPL");
