# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2034
# The parts of the series that can be posted alone, as configs/topics has them.

# read_topics: after read_series, set the array "topics" to their names, and
# "topic_start" and "topic_end" to the number of patches before each and up to its end.
read_topics() {
	local name subject subjects number previous=''
	[[ -f $root/configs/topics ]] || die "$root/configs/topics is missing"
	subjects=$(series_commit)
	subjects=$(store_git log --reverse --format=%s -n "${#patches[@]}" "$subjects")
	topics=()
	declare -gA topic_start=() topic_end=()
	while read -r name subject; do
		[[ $name =~ ^[a-z0-9-]+$ ]] || die "configs/topics: '$name' is not a name of a-z, 0-9 and -"
		[[ -z ${topic_start[$name]-} ]] || die "configs/topics: $name is there twice"
		if [[ -z $previous ]]; then
			[[ -z $subject ]] || die "configs/topics: $name is first, and so takes no subject"
			number=1
		else
			number=$(grep -nxF -- "$subject" <<<"$subjects" | cut -d: -f1 || true)
			[[ $number =~ ^[0-9]+$ ]] ||
				die "configs/topics: $name needs exactly one patch with the subject '$subject'"
			((number - 1 > ${topic_start[$previous]})) ||
				die "configs/topics: $name does not start after $previous does"
			topic_end[$previous]=$((number - 1))
		fi
		topics+=("$name")
		topic_start[$name]=$((number - 1)) topic_end[$name]=${#patches[@]} previous=$name
	done < <(awk '{ sub(/\r$/, "") } NF && $1 !~ /^#/' "$root/configs/topics")
	((${#topics[@]})) || die "configs/topics lists no topic"
}

# commit_after COUNT: print the commit in the store that has the first COUNT patches.
commit_after() {
	local tip
	tip=$(series_commit)
	store_git rev-parse "$tip~$((${#patches[@]} - $1))"
}
