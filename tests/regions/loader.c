// SPDX-License-Identifier: GPL-2.0
/* Load plugin.c, call both versions of its function and unload it, twice. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <err.h>

#include "scenario.h"

static void call(void *library, const char *version)
{
	void *function = dlvsym(library, "plugged", version);

	((void (*)(void))function)();
	outside();
}

SCENARIO(plugged)
{
	for (int i = 0; i < 2; i++) {
		void *library = dlopen("./libplugin.so", RTLD_NOW);

		if (!library)
			errx(1, "%s", dlerror());
		call(library, "V1");
		call(library, "V2");
		dlclose(library);
	}
}
