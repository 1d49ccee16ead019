// SPDX-License-Identifier: GPL-2.0
/* Calls that differ in their arguments. Each makes its own power of two of system calls. */
#include <stddef.h>
#include <unistd.h>

#include "../regions/scenario.h"

__whole void take_int(int n, long calls)
{
	work(calls);
}

__whole void take_long(long n, long calls)
{
	work(calls);
}

SCENARIO(ints)
{
	take_int(-1, 1);
	take_int(0, 2);
	outside();
	take_int(5000, 4);
	take_int(-70000, 8);
	take_long(-1, 16);
	take_long(0xffffffff, 32);
}

/* The ABI leaves the upper half of the register to the caller. */
SCENARIO(garbage)
{
	void (*volatile call)(long, long) = (void *)take_int;

	call(0x12345678ffffffff, 1);
	call(0xfedcba9800000007, 2);
}

__whole void take_pointer(const char *text, size_t calls)
{
	work(calls);
}

SCENARIO(pointers)
{
	take_pointer(NULL, 1);
	take_pointer("text", 2);
	take_pointer((char *)-1, 4);
}

__whole void take_six(char a, short b, unsigned char c, unsigned int d, _Bool e, long calls)
{
	work(calls);
}

SCENARIO(six)
{
	take_six(1, -2, 200, 4000000000, 1, 1);
	take_six(1, 2, 200, 4000000000, 1, 2);
	take_six(1, -2, 100, 4000000000, 1, 4);
	take_six(1, -2, 200, 4, 1, 8);
	take_six(1, -2, 200, 4000000000, 0, 16);
}

/* Each level makes one call before the next level, and one after it. */
__whole void descend(int level)
{
	work(1);
	if (level)
		descend(level - 1);
	work(1);
}

SCENARIO(recursion)
{
	descend(9);
}

struct pair { long first, second; };
struct mixed { int tag; double value; };
struct point { float x, y; };
struct large { long words[5]; };

__whole void after_double(double x, int n, long calls)
{
	work(calls);
}

__whole void after_structs(struct pair a, struct point b, struct large c, int n, long calls)
{
	work(calls);
}

__whole struct large after_result(struct mixed a, int n, long calls)
{
	work(calls);
	return (struct large){};
}

SCENARIO(shifted)
{
	for (int n = 7; n < 9; n++) {
		long calls = n == 7 ? 1 : 100;

		after_double(1.0, n, calls);
		after_structs((struct pair){}, (struct point){}, (struct large){}, n, 2 * calls);
		after_result((struct mixed){}, n, 4 * calls);
	}
}

/* In the kernel, these are calls of ksys_write(fd, buffer, size). */
SCENARIO(writes)
{
	static const char dots[] = "........\n";

	for (int size = 1; size < sizeof(dots); size++) {
		if (write(STDOUT_FILENO, dots + sizeof(dots) - 1 - size, size) != size ||
		    write(-size, dots, sizeof(dots)) != -1)
			_exit(1);
	}
}
