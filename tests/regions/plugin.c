// SPDX-License-Identifier: GPL-2.0
/* A library for dlopen(), with two versions of one function. */
#include <unistd.h>

__attribute__((__symver__("plugged@V1"))) void plugged_v1(void)
{
	getppid();
}

__attribute__((__symver__("plugged@@V2"))) void plugged_v2(void)
{
	getppid();
	getppid();
}
