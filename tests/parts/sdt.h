/* SPDX-License-Identifier: GPL-2.0 */
/* SDT marks without arguments, in the format of SystemTap's <sys/sdt.h>. */
#ifndef SDT_H
#define SDT_H

#define NOTE(name, semaphore)							\
	({									\
		asm volatile("1: nop\n"						\
			     ".pushsection .note.stapsdt, \"\", %note\n"	\
			     ".balign 4\n"					\
			     ".long 8, 3f - 2f, 3\n"				\
			     ".asciz \"stapsdt\"\n"				\
			     "2: .quad 1b, mark_base, " semaphore "\n"		\
			     ".asciz \"test\", \"" name "\", \"\"\n"		\
			     "3: .balign 4\n"					\
			     ".popsection");					\
	})

asm (".pushsection .stapsdt.base, \"a\"\n"
	"mark_base: .byte 0\n"
	".popsection");

#define MARK(name)		NOTE(#name, "0")

/* The program passes over such a mark unless a tracer has raised its semaphore. */
#define SEMAPHORE(name) \
	volatile unsigned short name##_semaphore __attribute__((__section__(".probes")))
#define GUARDED_MARK(name)					\
	do {							\
		if (name##_semaphore)				\
			NOTE(#name, #name "_semaphore");	\
	} while (0)

#endif
