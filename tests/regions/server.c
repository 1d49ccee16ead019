// SPDX-License-Identifier: GPL-2.0
/*
 * A server to attach to. It reads letters from standard input, and answers on
 * descriptor 3 with a line when it has started and when it has obeyed one:
 *
 *   c  call handle()
 *   b  call handle(), which waits for the next letter
 *   f  fork two workers, and answer with their ids
 *   w  have each worker call handle()
 *   q  end
 */
#include <err.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "scenario.h"

#define ANSWERS		3
#define WORKERS		2

static int workers[WORKERS], finished[2];

static char receive(int fd)
{
	char letter;

	return read(fd, &letter, 1) == 1 ? letter : 'q';
}

static void transmit(int fd, char letter)
{
	if (write(fd, &letter, 1) != 1)
		err(1, "write");
}

static char next_letter(void)
{
	transmit(ANSWERS, '\n');
	return receive(STDIN_FILENO);
}

__whole int handle(int block)
{
	work(5);
	return block ? next_letter() : '-';
}

static void request(int block)
{
	outside();
	printf("handled %c\n", handle(block));
	outside();
}

static int fork_worker(void)
{
	int ends[2];
	pid_t pid;

	if (pipe(ends))
		err(1, "pipe");
	pid = fork();
	if (pid) {
		dprintf(ANSWERS, "%d ", pid);
		return ends[1];
	}
	while (receive(ends[0]) != 'q') {
		request(0);
		transmit(finished[1], '.');
	}
	_exit(0);
}

SCENARIO(serve)
{
	char letter;

	if (pipe(finished))
		err(1, "pipe");
	while ((letter = next_letter()) != 'q') {
		if (letter == 'c' || letter == 'b')
			request(letter == 'b');
		for (int i = 0; i < WORKERS; i++) {
			if (letter == 'f') {
				workers[i] = fork_worker();
			} else if (letter == 'w') {
				transmit(workers[i], 'w');
				receive(finished[0]);
			}
		}
	}
	for (int i = 0; i < WORKERS && workers[i]; i++) {
		transmit(workers[i], 'q');
		wait(NULL);
	}
}
