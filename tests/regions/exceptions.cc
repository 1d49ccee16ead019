// SPDX-License-Identifier: GPL-2.0
/* Functions that an exception leaves, and overloads. */
#include <cstdio>

#include "scenario.h"

struct cleanup {
	long calls;

	~cleanup()
	{
		work(calls);
	}
};

static __whole void fail(int value)
{
	cleanup callee{1};

	throw value;
}

__whole void throws(bool really)
{
	cleanup own{2};

	work(1);
	if (really)
		fail(1);
}

static __whole void pass_through(void (*function)(bool), bool really)
{
	cleanup caller{100};

	function(really);
}

static void call_and_catch(void (*function)(bool))
{
	for (int i = 0; i < 3; i++) {
		try {
			pass_through(function, i != 1);
		} catch (int value) {
			outside();
			printf("caught %d\n", value);
		}
	}
}

SCENARIO(throws)
{
	call_and_catch(throws);
}

/* It has no landing pad, so the unwinder never stops in it. */
__whole void throws_bare(bool really)
{
	work(1);
	if (really)
		throw 2;
}

SCENARIO(throws_bare)
{
	call_and_catch(throws_bare);
}

__whole void rethrows(bool really)
{
	try {
		fail(3);
	} catch (...) {
		work(1);
		if (really)
			throw;
	}
	work(2);
}

SCENARIO(rethrows)
{
	call_and_catch(rethrows);
}

__whole void catches_own(int depth, int catcher)
{
	cleanup own{1};

	if (depth == 5)
		throw depth;
	if (depth != catcher) {
		catches_own(depth + 1, catcher);
		return;
	}
	try {
		catches_own(depth + 1, catcher);
	} catch (int value) {
		printf("depth %d caught %d\n", depth, value);
	}
	work(2);
}

SCENARIO(catches_own)
{
	catches_own(1, 1);
	outside();
	catches_own(1, 3);
}

namespace shop {
struct cart {
	void add(int calls);
	void add(const char *name, int calls);
};

__whole void cart::add(int calls)
{
	work(calls);
}

__whole void cart::add(const char *name, int calls)
{
	puts(name);
	work(calls);
}
}

SCENARIO(add)
{
	shop::cart cart;

	cart.add(1);
	outside();
	cart.add("tea", 2);
}

struct first_base {
	virtual void other() {}
};

struct second_base {
	virtual void through_thunk() = 0;
	long calls = 2;
};

struct derived : first_base, second_base {
	void through_thunk() override;
};

/* It is small, so that GCC copies it into the thunk. */
void derived::through_thunk()
{
	work(calls);
}

SCENARIO(through_thunk)
{
	derived object;
	second_base *volatile base = &object;

	base->through_thunk();
}
