// SPDX-License-Identifier: GPL-2.0
/* Run the scenarios that the arguments name. */
#include <err.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "scenario.h"

extern const struct scenario __start_scenarios[], __stop_scenarios[];

__whole void work(long calls)
{
	while (calls--)
		getppid();
}

/* More than any case makes inside, so that one error cannot hide another. */
__whole void outside(void)
{
	work(100);
}

static const struct scenario *find(const char *name)
{
	for (const struct scenario *s = __start_scenarios; s < __stop_scenarios; s++) {
		if (!strcmp(s->name, name))
			return s;
	}
	errx(99, "no scenario '%s'", name);
}

int main(int argc, char **argv)
{
	setvbuf(stdout, NULL, _IOLBF, 0);
	for (int i = 1; i < argc; i++) {
		outside();
		find(argv[i])->run();
		outside();
		printf("%s: done\n", argv[i]);
	}
	return 0;
}
