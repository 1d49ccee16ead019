# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the stages share whose cases are a script in a guest with perf.

# shellcheck source=tests/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"
# shellcheck source=tests/results.sh
. "$root/tests/results.sh"

# guest_cases GUEST LABEL TREE ARCH ARG...: run scripts/boot, and report its verdicts.
guest_cases() {
	local options
	mapfile -t options < <(tree_options "$3")
	kernel_build "$3" "$4" default >/dev/null
	[[ " ${*:5} " != *' --pmu '* ]] || model_build >/dev/null
	report_guest "$1" from_verdicts "$root/scripts/boot" --arch "$4" "${options[@]}" --timeout 1200 "${@:5}" |
		sed -uE "s/^(not )?ok \[[^]]*\] /&$2: /"
}

# for_each_guest FUNCTION 'ARCH...' "$@": call "FUNCTION TREE ARCH MODEL WORD..." for the
# ARCHs, or for the one that --arch names, with the tree that --tree names, the model that
# --pmu names or '', and the other words.
for_each_guest() {
	local function=$1 arches=$2 source=patched model='' words=() tree arch
	shift 2
	while (($#)); do
		case $1 in
		--tree | --arch | --pmu) need_value "$@" ;;&
		--pmu) model=$2; shift ;;
		--tree) source=$(realpath -m -- "$2"); shift ;;
		--arch)
			[[ " $arches " == *" $2 "* ]] || bad_usage "--arch takes one of: $arches"
			arches=$2
			shift
			;;
		-h | --help) usage ;;
		*) words+=("$1") ;;
		esac
		shift
	done
	tree=$(find_tree "$source")
	for arch in $arches; do
		"$function" "$tree" "$arch" "$model" "${words[@]}"
	done
}

# measure_in_guest TREE ARCH MODEL SCRIPT BOOT-OPTION... -- WORD...: run "SCRIPT WORD..."
# beside tests/measure.sh.
measure_in_guest() {
	local tree=$1 arch=$2 script=$4 options=()
	[[ -z $3 ]] || options=(--icount --pmu "$3")
	shift 4
	while [[ $1 != -- ]]; do
		options+=("$1")
		shift
	done
	perf_build "$tree" "$arch" >/dev/null
	guest_cases "$arch" "$stage" "$tree" "$arch" --add "$script" --add "$root/tests/measure.sh" \
		"${options[@]}" -- bash "${script##*/}" "${@:2}"
}

# link_programs NAME ARCH FILE...: make $tmp/programs what the stage's own
# "build_programs FOLDER ARCH" makes of the FILEs.
link_programs() {
	local built
	built=$(product "$1-$2" "$(digest "$(compiler_id "$2")" "$(digest_files "${@:3}")")" build_programs "$2")
	ln -sfn "$built" "$tmp/programs"
}
