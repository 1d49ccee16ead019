// SPDX-License-Identifier: GPL-2.0
// C++ names of each kind. Each makes its own number of getppid() calls.
#include <string>
#include "app.h"

namespace ns {
NOINLINE void parse(int) { work(1); }
NOINLINE void parse(const char *, int) { work(2); }

struct Lexer {
	NOINLINE void next() const { work(4); }
	NOINLINE void operator()(int) { work(8); }
};

template <typename T> NOINLINE T twice(T value) { work(16); return value; }
NOINLINE std::string tagged() { work(32); return ""; }
}

namespace {
NOINLINE void hidden() { work(64); }
}

int main()
{
	ns::Lexer lexer;

	ns::parse(0);
	ns::parse("", 0);
	lexer.next();
	lexer(0);
	ns::twice(0);
	ns::tagged();
	hidden();
	work(128);
}
