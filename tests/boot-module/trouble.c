// SPDX-License-Identifier: GPL-2.0
/* Loads quietly, or makes the trouble that scripts/boot must notice. */
#include <linux/module.h>
#include <linux/slab.h>

static bool warn, crash, overrun;
module_param(warn, bool, 0);
module_param(crash, bool, 0);
module_param(overrun, bool, 0);

static int __init trouble_init(void)
{
	char *buffer = kzalloc(1, GFP_KERNEL);

	if (!buffer)
		return -ENOMEM;

	OPTIMIZER_HIDE_VAR(buffer);
	if (overrun)
		READ_ONCE(buffer[1]);
	kfree(buffer);

	WARN_ON(warn);
	if (crash)
		panic("asked to");

	return 0;
}
module_init(trouble_init);

MODULE_DESCRIPTION("Trouble on request");
MODULE_LICENSE("GPL");
