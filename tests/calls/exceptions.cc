// SPDX-License-Identifier: GPL-2.0
/* A call tree that is left by exceptions, and functions with awkward names. */
#include <map>
#include <string>
#include <vector>

#include "program.h"

struct guard {
	~guard()
	{
		work(4);
	}
};

extern "C" __whole void t_throws(void)
{
	work(16);
	throw 1;
}

extern "C" __whole void t_unwound(void)
{
	guard guard;

	work(8);
	t_throws();
	work(1000);
}

extern "C" __whole void t_catches(void)
{
	work(1);
	try {
		t_unwound();
	} catch (int) {
		work(2);
	}
}

STEP(exceptions)
{
	while (number--)
		t_catches();
}

/* The first exception grows the heap. */
STEP(settle)
{
	try {
		throw 1;
	} catch (int) {
		settle();
	}
}

namespace shop {

template <typename Key, typename Value>
struct warehouse {
	__whole static void restock_every_shelf(const std::map<Key, Value> *)
	{
		ask(3);
	}

	__whole static void count_every_shelf(const std::map<Key, Value> *)
	{
		ask(2);
	}
};

__whole int operator""_kg(unsigned long long)
{
	ask(1);
	return 0;
}

}

STEP(names)
{
	using namespace shop;
	using big = warehouse<std::string, std::vector<std::pair<std::string, long>>>;

	big::restock_every_shelf(nullptr);
	big::count_every_shelf(nullptr);
	1_kg;
}
