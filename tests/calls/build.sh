# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# The programs of tests/calls.test and tests/long/calls-scale.test.

# shellcheck source=tests/cases.sh
. "$(dirname "${BASH_SOURCE[0]}")/../cases.sh"

sources=$root/tests/calls
inputs=("$sources"/{*.[chS],*.cc,build.sh})

# build_programs FOLDER ARCH: "app" has 500 functions f_*, and "huge" one more than perf takes.
build_programs() {
	local cc=(cross "$2" gcc -O2 -Wall -Werror -pthread -fno-omit-frame-pointer
		-fno-optimize-sibling-calls -fno-reorder-blocks-and-partition) name
	cd "$1" || exit
	say "building the programs of $stage ($2)"
	"${cc[@]}" -c "$sources"/*.c "$sources"/*.cc
	"${cc[@]}" -static -DFUNCTIONS=500 -o app ./*.o "$sources/many.S" -lstdc++
	"${cc[@]}" -static -DFUNCTIONS=50001 -o huge main.o load.o "$sources/many.S"
	rm ./*.o
	for name in t_jumps t_ping t_pong; do
		cross "$2" objdump --disassemble=$name app | grep -E '\s(j[a-z]+|b)\s+[0-9a-f]+ <t_[a-z_]+>' \
			>/dev/null || die "$name() has no tail call"
	done
}
