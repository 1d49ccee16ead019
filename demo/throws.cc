// SPDX-License-Identifier: GPL-2.0
/*
 * A program that knows nothing of perf. It makes a system call that is easy to count,
 * both inside config::parse(), which throws on bad input, and outside it.
 */
#include <cstdio>
#include <stdexcept>
#include <string>
#include <unistd.h>

static int inside, outside;

static void work(int calls, int &total)
{
	for (int i = 0; i < calls; i++)
		getppid();
	total += calls;
}

namespace config {
__attribute__((noinline)) int parse(const std::string &line)
{
	work(10, inside);
	return std::stoi(line);
}
}

int main()
{
	const std::string lines[] = { "1", "two", "3", "four", "5" };
	int thrown = 0;

	for (const auto &line : lines) {
		try {
			config::parse(line);
		} catch (const std::invalid_argument &) {
			thrown++;
		}
		work(100, outside);
	}

	printf("parse() threw on %d of %zu lines, with %d calls inside and %d outside\n",
	       thrown, std::size(lines), inside, outside);
	return 0;
}
