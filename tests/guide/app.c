// SPDX-License-Identifier: GPL-2.0
/* The program that docs/perf.md measures. With an argument, it goes on until it is killed. */
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

#define PAGE	4096
#define __kept	__attribute__((__noipa__))

static __kept void touch(long pages)
{
	char *memory = mmap(NULL, pages * PAGE, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		exit(1);
	for (long i = 0; i < pages; i++)
		memory[i * PAGE] = 1;
	munmap(memory, pages * PAGE);
}

__kept void parse(long pages)
{
	touch(pages);
	touch(1);
}

__kept void compact(void)
{
	clock_t end = clock() + CLOCKS_PER_SEC / 50;

	while (clock() < end) {
		for (volatile int i = 0; i < 100000; i++)
			;
	}
}

__kept void handle(int request, long size)
{
	touch(size / PAGE);
	if (request % 1000 == 999)
		compact();
}

int main(int argc, char **argv)
{
	for (int i = 1; i <= 3; i++)
		parse(100 * i);

	for (int request = 0; request < 1000 || argc > 1; request++)
		handle(request, request % 100 ? PAGE : 16 * PAGE);
	return 0;
}
