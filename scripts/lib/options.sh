# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2034
# The options that say which kernel runs on what, for scripts/boot and scripts/kunit.

source=patched smp=2 accel=auto pmu=''
select_arch x86_64

# need_number OPTION VALUE MIN MAX
need_number() {
	if [[ ! $2 =~ ^(0|[1-9][0-9]{0,8})$ ]] || (($2 < $3 || $2 > $4)); then
		bad_usage "$1 takes a number from $3 to $4, not '$2'"
	fi
}

set_source() {
	[[ $source == patched ]] || bad_usage "give one of --tree and --unpatched, once"
	source=$1
}

# guest_option "$@": act on the option $1, and set "taken" to the number of words
# that it used: 0 if it is none of these.
guest_option() {
	taken=2
	case $1 in
	--arch | --config | --tree | --smp | --accel | --pmu) need_value "$@" ;;&
	--arch) select_arch "$2" ;;
	--config) select_config "$2" ;;
	--tree) set_source "$(realpath -m -- "$2")" ;;
	--smp) need_number "$1" "$2" 1 16; smp=$2 ;;
	--accel) accel=$2 ;;
	--pmu) pmu=$2 ;;
	--unpatched) set_source unpatched; taken=1 ;;
	-h | --help) usage ;;
	--arch=* | --config=* | --tree=* | --smp=* | --accel=* | --pmu=*)
		guest_option "${1%%=*}" "${1#*=}"
		taken=1
		;;
	*) taken=0 ;;
	esac
}
