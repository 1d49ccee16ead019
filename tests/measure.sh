# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For scripts in a guest: run a command without perf and with it, and judge the two.
# Each check_* notes what is wrong, and "verdict" ends the case.

tmp=$(mktemp -d)
event=syscalls:sys_enter_getppid
faults=()

fault() {
	faults+=("$*")
}

# verdict CASE
verdict() {
	local all
	if ((${#faults[@]})); then
		printf -v all '%s; ' "${faults[@]}"
		echo "$1 [Failed: ${all%; }]"
		printf '%s\n' "perf $arguments" "$said" | head -n 30
		diff "$tmp/plain" "$tmp/out" | head -n 12
	else
		echo "$1 [Success]"
	fi
	faults=()
}

# plain COMMAND...: the run that the next ones are compared with.
plain() {
	"$@" >"$tmp/plain" 2>"$tmp/plain.err"
	plain_status=$?
}

# run_perf ARG...: set "status", and "said" to standard error and the file $tmp/stat.
run_perf() {
	arguments=$*
	: >"$tmp/stat"
	timeout -s KILL "${patience:-120}" perf "$@" >"$tmp/out" 2>"$tmp/err"
	status=$?
	said=$(grep -hv -e '^$' -e '^# started on' "$tmp/err" "$tmp/stat")
}

# measure ARG...: perf stat. Set "count" to the sum of the events in "event", and "entries"
# to those of each function.
measure() {
	local value unit name
	run_perf stat -x, -o "$tmp/stat" -e "$event" "$@"
	count='' entries=()
	while IFS=, read -r value unit name _; do
		if [[ $unit == entries ]]; then
			entries+=("$value")
		elif [[ ,$event, == *",$name,"* && $value =~ ^[0-9]+$ ]]; then
			count=$((count + value))
		fi
	done <"$tmp/stat"
}

# perf shares standard error with the command, so it may add lines there.
check_unharmed() {
	local line
	((status == plain_status)) || fault "status $status, and $plain_status without perf"
	cmp -s "$tmp/plain" "$tmp/out" || fault 'the output changed'
	while IFS= read -r line; do
		[[ $(<"$tmp/err") == *"$line"* ]] || fault "standard error lost '$line'"
	done <"$tmp/plain.err"
}

# check_count COUNT [ENTRIES...]: ENTRIES of "N+" is at least N.
check_count() {
	local i=0 wanted got
	[[ $count == "$1" ]] || fault "counted ${count:-nothing}, not $1"
	for wanted in "${@:2}"; do
		got=${entries[i++]-none}
		[[ $got == "$wanted" || ($wanted == *+ && $got =~ ^[0-9]+$ && $got -ge ${wanted%+}) ]] ||
			fault "function $i has $got entries, not $wanted"
	done
}

# check_exact COUNT [ENTRIES...]
check_exact() {
	check_unharmed
	check_count "$@"
	[[ $said != *'# Warning'* ]] || fault 'a warning'
}

# check_said TEXT...
check_said() {
	local text
	for text; do
		[[ $said == *"$text"* ]] || fault "perf did not say '$text'"
	done
}

# check_warning TEXT...
check_warning() {
	check_said '# Warning: '
	said=${said#*# Warning: } check_said "$@"
}

# check_refused TEXT...: the command did not run, and perf said why.
check_refused() {
	if ((status == 0)) || [[ -s $tmp/out || $count ]]; then
		fault 'not refused'
	fi
	check_said "$@"
}

# run_cases [NAME...]: run the functions case_NAME, or all of them.
run_cases() {
	local name names=("$@")
	(($#)) || mapfile -t names < <(compgen -A function case_)
	for name in "${names[@]#case_}"; do
		if [[ $(type -t "case_$name") == function ]]; then
			"case_$name"
		else
			echo "$name [Failed: there is no such case]"
		fi
	done
}
