# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# For scripts in a guest: run perf stat --per-func, and judge its tables.

# shellcheck source=tests/measure.sh
. ./measure.sh

columns=(calls total self share min p50 p99 max)
declare -A cell

# tabulate ARG...: perf stat with the events in "event". Set cell[FUNCTION EVENT COLUMN],
# and cell[EVENT] to the count of the union. What precedes a row's name is left out, and
# rows of one name are added up. The functions f_* are too many to have cells.
tabulate() {
	local key value
	run_perf stat -x, -o "$tmp/stat" -e "$event" --per-func "$@"
	cell=() count=''
	while IFS='=' read -r key value; do
		cell[$key]=$value
	done < <(awk -F, -v events="$event,wall-time" -v columns="${columns[*]}" '
		function add(key, value) {
			if (key in cell)
				cell[key] += value
			else
				cell[key] = value
		}
		BEGIN {
			CONVFMT = "%.0f"
			split(columns, column, " ")
			for (i = split(events, list); i; i--)
				known[list[i]]
		}
		NF >= 10 && $(NF - 8) in known {
			for (i = 1; i <= 8 && substr($1, 1, 2) != "f_"; i++)
				add($(NF - 9) " " $(NF - 8) " " column[i], $(NF - 8 + i))
			add("selves " $(NF - 8), $(NF - 5))
			add("rows " $(NF - 8), 1)
			next
		}
		NF >= 7 && $(NF - 4) in known {
			add($(NF - 4), $(NF - 6))
			add("running " $(NF - 4), $(NF - 2))
		}
		END { for (key in cell) print key "=" cell[key] }' "$tmp/stat")
}

# check_cell KEY VALUE
check_cell() {
	[[ ${cell[$1]-} == "$2" ]] || fault "$1 is '${cell[$1]-}', not '$2'"
}

# check_range WHAT VALUE LEAST MOST
check_range() {
	[[ $2 =~ ^-?[0-9]+$ && $2 -ge $3 && $2 -le $4 ]] || fault "$1 is '$2', not $3 to $4"
}

# check_cell_range KEY LEAST MOST
check_cell_range() {
	check_range "$1" "${cell[$1]-}" "$2" "$3"
}

# check_row FUNCTION EVENT CALLS TOTAL SELF [MIN MAX]
check_row() {
	local column key="$1 $2"
	shift 2
	for column in calls total self min max; do
		(($#)) || break
		check_cell "$key $column" "$1"
		shift
	done
}

check_sum() {
	[[ ${cell[$1]-} ]] || fault "no count of $1"
	check_cell "selves $1" "${cell[$1]-}"
}

check_clean() {
	((status == 0)) || fault "status $status"
	[[ $said != *'Warning'* ]] || fault 'a warning'
}

# printed WORD: print the numbers that the program has printed after WORD.
printed() {
	sed -n "s/^$1 //p" "$tmp/out"
}
