/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PARTS_H
#define PARTS_H

#include <sys/cdefs.h>
#include <sys/syscall.h>

#include "../regions/scenario.h"

#define __inlined	__always_inline
#define fallthrough	__attribute__((__fallthrough__))

/* The compiler may assume nothing of the result. */
static __inlined long opaque(long value)
{
	asm volatile ("" : "+r" (value));
	return value;
}

/* Both files have this. */
static __inlined void in_header(void)
{
	work(3);	/* <header> */
}

#endif
