// SPDX-License-Identifier: GPL-2.0
/*
 * A program that knows nothing of perf. It and each of its children touch fresh
 * memory, one page fault a page, both inside parse() and outside it.
 */
#include <err.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHILDREN	3
#define PAGES_INSIDE	100
#define PAGES_OUTSIDE	1000

static void touch(long pages)
{
	long size = getpagesize();
	char *memory = mmap(NULL, pages * size, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		err(1, "mmap");

	for (long i = 0; i < pages; i++)
		memory[i * size] = 1;
}

static void parse(void)
{
	touch(PAGES_INSIDE);
}

static void work(void)
{
	touch(PAGES_OUTSIDE);
	parse();
}

int main(void)
{
	int status;

	for (int i = 0; i < CHILDREN; i++) {
		pid_t pid = fork();

		if (pid < 0)
			err(1, "fork");
		if (!pid) {
			work();
			return 0;
		}
	}

	work();
	while (wait(&status) > 0) {
		if (status)
			errx(1, "a child failed");
	}

	printf("%d processes each touched %d pages in parse() and %d outside it\n",
	       CHILDREN + 1, PAGES_INSIDE, PAGES_OUTSIDE);
	return 0;
}
