// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "program.h"

extern const struct step __start_steps[], __stop_steps[];

__whole void ask(long times)
{
	while (times--)
		getppid();
}

__whole void work(long units)
{
	long page = getpagesize(), size = 2 * units * page;
	volatile char *fresh = mmap(NULL, size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (fresh == MAP_FAILED)
		err(1, "mmap");
	for (long i = 0; i < size; i += page)
		fresh[i] = 1;
	munmap((void *)fresh, size);
	ask(units);
}

/* Stepping over its probes faults in the kernel's page for that. */
__whole void t_probed(void)
{
	ask(0);
}

void settle(void)
{
	if (mlockall(MCL_CURRENT))
		err(1, "mlockall");
	t_probed();
}

void nap(long milliseconds)
{
	usleep(milliseconds * 1000);
}

STEP(outside)
{
	ask(number);
}

STEP(nap)
{
	nap(number);
}

static void take(const char *word)
{
	size_t length = strcspn(word, "=");

	for (const struct step *step = __start_steps; step < __stop_steps; step++) {
		if (strlen(step->name) == length && !strncmp(step->name, word, length)) {
			step->run(word[length] ? atol(word + length + 1) : 1);
			return;
		}
	}
	errx(99, "no step '%s'", word);
}

/* Take the steps on standard input, and answer each with a line on descriptor 3. */
STEP(listen)
{
	char word[64];

	while (write(3, "\n", 1) == 1 && scanf("%63s", word) == 1 && strcmp(word, "quit"))
		take(word);
}

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++)
		take(argv[i]);
	puts("done");
	return 0;
}
