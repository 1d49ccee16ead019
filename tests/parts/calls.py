# SPDX-License-Identifier: GPL-2.0
# calls.py ROUNDS [count]: make getppid() calls inside functions and outside. With "count",
# print those inside, and the entries to the functions, as Python's own profiler sees them.
import posix
import sys

calls = entries = depth = 0


def profile(frame, event, argument):
    global calls, entries, depth
    entries += event == "call"
    depth += (event == "call") - (event == "return")
    calls += event == "c_call" and argument is posix.getppid and depth > 0


def descend(levels):
    posix.getppid()
    if not levels:
        raise ValueError
    descend(levels - 1)


def produce(rounds):
    for _ in range(rounds):
        yield posix.getppid()


# Python 3.11 passes function__entry only under a profiler, and function__return always.
# So that which is measured must not be a Python function.
sys.setprofile(profile if sys.argv[2:] else slice)
for _ in produce(int(sys.argv[1])):
    try:
        descend(20)
    except ValueError:
        posix.getppid()
sys.setprofile(None)
print(calls, entries)
