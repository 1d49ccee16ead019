# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The options that say which kernel runs on what. They are kept in an associative array,
# whose name functions take as GUEST.

# default_guest GUEST
default_guest() {
	local -n defaults=$1
	# shellcheck disable=SC2034
	defaults=([arch]=x86_64 [config]=default [source]=patched [smp]=2 [accel]=auto
		[pmu]='' [icount]='' [parallel]='')
}

# need_number OPTION VALUE MIN MAX
need_number() {
	if [[ ! $2 =~ ^(0|[1-9][0-9]{0,8})$ ]] || (($2 < $3 || $2 > $4)); then
		bad_usage "$1 takes a number from $3 to $4, not '$2'"
	fi
}

# guest_option GUEST "$@": act on the first option, and set GUEST[taken] to the number of
# words that it used: 0 if it is none of these.
guest_option() {
	local -n settings=$1
	settings['taken']=2
	case $2 in
	--arch | --config | --tree | --topic | --smp | --accel | --pmu) need_value "${@:2}" ;;&
	--tree | --topic | --unpatched)
		[[ ${settings[source]} == patched ]] || bad_usage "give one of --tree, --topic and --unpatched, once"
		;;&
	--arch) need_arch "$3" ;;&
	--config) need_config "$3" ;;&
	--smp) need_number "$2" "$3" 1 16 ;;&
	--arch | --config | --smp | --accel | --pmu) settings[${2#--}]=$3 ;;
	--tree) settings['source']=$(realpath -m -- "$3") ;;
	--topic) settings['source']=topic:$3 ;;
	--unpatched) settings['source']=unpatched settings['taken']=1 ;;
	-h | --help) usage ;;
	--arch=* | --config=* | --tree=* | --topic=* | --smp=* | --accel=* | --pmu=*)
		guest_option "$1" "${2%%=*}" "${2#*=}"
		settings['taken']=1
		;;
	*) settings['taken']=0 ;;
	esac
}
