/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FUNCTIONS_H
#define FUNCTIONS_H

#include <setjmp.h>

/* What _FORTIFY_SOURCE makes of every kind of longjmp(), but only when optimizing. */
void __longjmp_chk(sigjmp_buf env, int value);

/* The code of __builtin_longjmp(), as data. */
extern const char jit_longjmp[], jit_longjmp_end[];

/* library.c */
void in_library(long calls);
void indirect(long calls);

/* x86_64.S and arm64.S */
void tail_direct(long calls);
void tail_conditional(long calls);
void tail_plt(long calls);
void tail_got(long unused);
void tail_pointer(long calls);
void jit_tail_direct(long calls);
void jit_tail_pointer(long calls);
void bare_table(long which);
void cold_exit(long cold);
void loops_to_start(long rounds);
void table_to_start(long bytes);
void allocates(long unused);
void empty(long unused);
void first_landing_pad(long unused);
void first_vector(long address);
void first_atomic(long *counter);
extern const char jit_start[], jit_end[];

#endif
