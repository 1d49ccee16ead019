// SPDX-License-Identifier: GPL-2.0
/*
 * The PMU's registers, from a shell. All numbers but CPU are hexadecimal.
 *
 *   cpu CPU cpuid LEAF           print EAX, EBX, ECX and EDX
 *   cpu CPU rdpmc INDEX          print a counter
 *   cpu CPU rdmsr MSR            print an MSR
 *   cpu CPU wrmsr MSR VALUE...   write each pair, with no task switch in between
 *
 * An instruction that faults prints "#GP".
 */
#define _GNU_SOURCE
#include <cpuid.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <x86intrin.h>

static void fault(int sig)
{
	_exit(write(STDOUT_FILENO, "#GP\n", 4) != 4);
}

static void check_access(ssize_t done)
{
	if (done < 0 && errno == EIO)
		fault(0);
	if (done < 0)
		err(1, "MSR");
}

static unsigned long long hex(const char *word)
{
	return strtoull(word, NULL, 16);
}

int main(int argc, char **argv)
{
	struct sched_param param = { .sched_priority = 1 };
	unsigned long long value;
	unsigned int a, b, c, d;
	char path[64];
	cpu_set_t cpus;
	int fd;

	if (argc < 4)
		errx(2, "usage: cpu CPU cpuid|rdpmc|rdmsr|wrmsr NUMBER...");
	CPU_ZERO(&cpus);
	CPU_SET(atoi(argv[1]), &cpus);
	if (sched_setaffinity(0, sizeof(cpus), &cpus) || sched_setscheduler(0, SCHED_FIFO, &param))
		err(1, "CPU %s", argv[1]);
	snprintf(path, sizeof(path), "/dev/cpu/%s/msr", argv[1]);
	fd = open(path, O_RDWR);
	if (fd < 0)
		err(1, "%s", path);

	if (!strcmp(argv[2], "cpuid")) {
		__cpuid_count(hex(argv[3]), 0, a, b, c, d);
		printf("%x %x %x %x\n", a, b, c, d);
	} else if (!strcmp(argv[2], "rdpmc")) {
		signal(SIGSEGV, fault);
		printf("%llx\n", __rdpmc(hex(argv[3])));
	} else if (!strcmp(argv[2], "rdmsr")) {
		check_access(pread(fd, &value, sizeof(value), hex(argv[3])));
		printf("%llx\n", value);
	} else if (!strcmp(argv[2], "wrmsr") && argc % 2) {
		for (int i = 3; i < argc; i += 2) {
			value = hex(argv[i + 1]);
			check_access(pwrite(fd, &value, sizeof(value), hex(argv[i])));
		}
	} else {
		errx(2, "bad command: %s", argv[2]);
	}
	return 0;
}
