/* SPDX-License-Identifier: GPL-2.0 */
/* The program's arguments are steps, NAME or NAME=NUMBER, which it takes in order. */
#ifndef PROGRAM_H
#define PROGRAM_H

/* The compiler may not inline, clone or fold it, or look into it from a caller. */
#define __whole		__attribute__((__noipa__))

struct step {
	const char *name;
	void (*run)(long number);
};

#define STEP(name)								\
	static void step_##name(long number);					\
	static const struct step name##_step					\
		__attribute__((__used__, __section__("steps"))) = {		\
		#name, step_##name						\
	};									\
	static void step_##name(long number)

#ifdef __cplusplus
extern "C" {
#endif

/* Call getppid() this often. */
void ask(long times);

/* A unit is one getppid() and two page faults. */
void work(long units);

/* Take now all page faults that are not those of work(). */
void settle(void);

void nap(long milliseconds);

#ifdef __cplusplus
}
#endif

/* The generated functions. */
extern void (*const many[])(void);

#endif
