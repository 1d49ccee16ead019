// SPDX-License-Identifier: GPL-2.0
/* Families of functions in C++, and arguments that only C++ has. */
#include "../regions/scenario.h"

namespace geo {

struct Shape {
	__whole Shape() { work(1); }
	__whole ~Shape() { work(2); }
	__whole void scale(int by) { work(4); }
	__whole void scale(double by) { work(8); }
	__whole long operator*() { work(16); return 0; }
	__whole void move(int by) { work(by < 0 ? -by : 100); }
};

template <typename T> __whole T twice(T value)
{
	work(sizeof(T) * 32);
	return value + value;
}

/* Its name has no "Shape", though its symbol has. */
__whole void draw(Shape *shape)
{
	work(512);
}

}

SCENARIO(shapes)
{
	geo::Shape shape;

	outside();
	shape.scale(1);
	shape.scale(1.0);
	*shape;
	geo::twice<char>(1);
	geo::twice<short>(1);
	geo::draw(&shape);
}

/* Passed and returned by address, though it is small. */
struct Owner {
	long first, second;
	__whole ~Owner() {}
};

/* Passed in two registers. */
struct View {
	long first, second;
	View() = default;
	View(const View &) = default;
};

__whole Owner after_classes(Owner owner, View view, int n)
{
	work(n < 0 ? -n : 100);
	return owner;
}

SCENARIO(methods)
{
	geo::Shape shape;

	shape.move(-3);
	shape.move(3);
	after_classes(Owner{ -1, -1 }, View(), 5);
	after_classes(Owner{ 1, 1 }, View(), -5);
}
