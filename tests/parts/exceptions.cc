// SPDX-License-Identifier: GPL-2.0
// Exceptions in ranges of lines, as in lines.c, and in inlined functions.
#include "parts.h"

namespace {

struct Guard {
	long calls;

	__inlined ~Guard() { work(calls); }
};

__whole void raise(long really)
{
	work(1);
	if (really)
		throw 1;
}

__whole void passes()
{
	Guard guard{100};

	raise(1);			// <through>
	outside();
}

}

SCENARIO(through)
{
	try {
		passes();
	} catch (int) {
		outside();
	}
}

SCENARIO(caught_outside)
{
	try {
		raise(1);		// <caught_outside>
		work(101);
	} catch (int) {
		outside();
	}
}

SCENARIO(caught_inside)
{
	outside();
	try {				// <caught_inside
		raise(1);
		work(101);
	} catch (int) {
		work(2);
	}
	work(4);			// caught_inside>
	outside();
}

SCENARIO(handler)
{
	try {
		raise(1);
		work(101);
	} catch (int) {
		work(2);		// <handler>
	}
	outside();
}

namespace ns {

// Its own destructors are inside, and its caller's are not.
__inlined void throws(long really)
{
	Guard guard{2};

	raise(really);
}

template <typename T> __inlined void instances(T calls)
{
	work(calls);
}

}

SCENARIO(throws)
{
	for (long really = opaque(0); really < 2; really++) {
		try {
			ns::throws(really);
		} catch (int) {
			work(101);
		}
		outside();
	}
}

SCENARIO(instances)
{
	ns::instances(1);
	outside();
	ns::instances(2L);
	outside();
}
