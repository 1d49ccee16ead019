// SPDX-License-Identifier: GPL-2.0
/* Many calls, many functions, and a look at what they cost perf, the program's parent. */
#include <dirent.h>
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "program.h"

#define FORKS		20

__whole void t_tiny(void)
{
	asm volatile("nop");
}

/* With pauses, in which perf can catch up. */
STEP(hot)
{
	while (number--) {
		t_tiny();
		if (number % 1000 == 0)
			nap(20);
	}
}

STEP(flood)
{
	kill(getppid(), SIGSTOP);
	nap(100);
	while (number--)
		t_tiny();
	kill(getppid(), SIGCONT);
}

/* Call the first functions of many.S, twice each. */
STEP(many)
{
	for (long i = 0; i < 2 * number; i++)
		many[i / 2]();
}

STEP(memory)
{
	char line[128];
	FILE *status;
	long size;

	nap(500);
	snprintf(line, sizeof(line), "/proc/%d/status", getppid());
	status = fopen(line, "r");
	while (status && fgets(line, sizeof(line), status)) {
		if (sscanf(line, "RssAnon: %ld", &size) == 1)
			printf("memory %ld\n", size);
	}
	if (!status || fclose(status))
		err(1, "perf's status");
}

STEP(descriptors)
{
	char path[64];
	long open = 0;
	DIR *dir;

	snprintf(path, sizeof(path), "/proc/%d/fd", getppid());
	dir = opendir(path);
	if (!dir)
		err(1, "%s", path);
	for (struct dirent *entry; (entry = readdir(dir));)
		open += entry->d_name[0] != '.';
	closedir(dir);
	printf("descriptors %ld\n", open);
}

static long microseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

STEP(clock)
{
	printf("clock %ld\n", microseconds());
}

/* The least time from a fork to the end of its child. */
STEP(forks)
{
	long least = 0;

	for (int i = 0; i < FORKS; i++) {
		long time = microseconds();

		if (!fork())
			_exit(0);
		wait(NULL);
		time = microseconds() - time;
		if (!i || time < least)
			least = time;
	}
	printf("fork %ld\n", least);
}
