// SPDX-License-Identifier: GPL-2.0
/* Leak an event and an allocation, for the checks of leaks.sh to find. */
#include <linux/module.h>
#include <linux/perf_event.h>
#include <linux/slab.h>

static int __init leak_init(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE, .size = sizeof(attr), .config = PERF_COUNT_SW_DUMMY,
	};
	void *memory = kzalloc(200, GFP_KERNEL);

	/* The compiler may drop an allocation that nothing uses. */
	barrier_data(memory);
	return PTR_ERR_OR_ZERO(perf_event_create_kernel_counter(&attr, 0, NULL, NULL, NULL));
}
module_init(leak_init);

static void __exit leak_exit(void)
{
}
module_exit(leak_exit);

MODULE_DESCRIPTION("perf stress test: planted leaks");
MODULE_LICENSE("GPL");
