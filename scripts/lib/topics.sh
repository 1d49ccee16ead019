# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The parts of the series that are posted apart, as configs/topics has them. A TABLE is
# what topic_table prints.

# shellcheck source=scripts/lib/series.sh
. "${BASH_SOURCE[0]%/*}/series.sh"

# Print "NAME FIRST LAST NEED..." for each topic: the numbers of its patches, and the
# topics that it needs.
topic_table() {
	local base tip subjects name needs need subject number names=' ' row='' start=0
	[[ -f $root/configs/topics ]] || die "$root/configs/topics is missing"
	base=$(base_commit)
	tip=$(series_commit)
	subjects=$(store_git log --reverse --format=%s "$base..$tip")
	while read -r name needs subject; do
		[[ $name =~ ^[a-z0-9-]+$ ]] || die "configs/topics: '$name' is not a name of a-z, 0-9 and -"
		[[ $names != *" $name "* ]] || die "configs/topics: $name is there twice"
		needs=${needs#-}
		for need in ${needs//,/ }; do
			[[ $names == *" $need "* ]] || die "configs/topics: $name needs '$need', which is not above it"
		done
		number=$(grep -nxF -- "$subject" <<<"$subjects" | cut -d: -f1 || true)
		[[ $number =~ ^[0-9]+$ ]] ||
			die "configs/topics: $name needs exactly one patch with the subject '$subject'"
		((start || number == 1)) || die "configs/topics: $name is first, but its patch is not"
		((number > start)) || die "configs/topics: $name does not start after ${row%% *} does"
		[[ -z $row ]] || echo "${row/@/$((number - 1))}"
		names+="$name " row="$name $number @ ${needs//,/ }" start=$number
	done < <(awk '{ sub(/[ \t\r]+$/, "") } NF && $1 !~ /^#/' "$root/configs/topics")
	[[ $row ]] || die "configs/topics lists no topic"
	echo "${row/@/$(wc -l <<<"$subjects")}"
}

# topic_row TABLE NAME
topic_row() {
	name=$2 awk '$1 == ENVIRON["name"] { print; found = 1 } END { exit !found }' <<<"$1" ||
		bad_usage "unknown topic '$2': there are $(cut -d ' ' -f 1 <<<"$1" | xargs)"
}

# all_needs TABLE NAME: print each topic that NAME needs, after those that it needs itself.
all_needs() {
	local row
	row=$(topic_row "$@")
	awk -v wanted="${row%% *}" '
		function visit(name,  i) {
			for (i = 4; (name, i) in needs; i++)
				if (!seen[needs[name, i]]++) {
					visit(needs[name, i])
					print needs[name, i]
				}
		}
		{ for (i = 4; i <= NF; i++) needs[$1, i] = $i }
		END { visit(wanted) }' <<<"$1"
}

# add_topic TABLE NAME COMMIT: print the commit that has the topic on top of COMMIT. The
# context of a patch may have lines of a topic that it does not need, hence the merge.
add_topic() {
	local patches=() row first last
	read_series patches
	row=$(topic_row "$1" "$2")
	read -r _ first last _ <<<"$row"
	commit_in_store "$3" --3way "${patches[@]:first-1:last-first+1}"
}

# topic_base TABLE NAME: print the commit that has the base and all that NAME needs.
topic_base() {
	local commit needs need
	needs=$(all_needs "$@")
	commit=$(base_commit)
	for need in $needs; do
		commit=$(add_topic "$1" "$need" "$commit")
	done
	echo "$commit"
}

# topic_commit TABLE NAME: the same with NAME itself.
topic_commit() {
	local commit
	commit=$(topic_base "$@")
	add_topic "$1" "$2" "$commit"
}

# add_optional NAME COMMIT: print COMMIT with the patch that the topic's posting offers last.
add_optional() {
	if [[ -f $root/optional/$1.patch ]]; then
		commit_in_store "$2" --3way "$root/optional/$1.patch"
	else
		echo "$2"
	fi
}
