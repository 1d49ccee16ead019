/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A scenario calls the function that it is named after. The function makes a few
 * getppid() calls with work(), and its callers make many with outside().
 */
#ifndef SCENARIO_H
#define SCENARIO_H

/* The compiler may not inline, clone or fold it, or look into it from a caller. */
#define __whole		__attribute__((__noipa__))
#define __rare		__attribute__((__cold__))

struct scenario {
	const char *name;
	void (*run)(void);
};

#define SCENARIO(name)								\
	static void run_##name(void);						\
	static const struct scenario scenario_##name				\
		__attribute__((__used__, __section__("scenarios"))) = {		\
		#name, run_##name						\
	};									\
	static void run_##name(void)

#ifdef __cplusplus
extern "C" {
#endif

void work(long calls);
void outside(void);

#ifdef __cplusplus
}
#endif

#endif
