# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2034
# The source that is built. It is always a tree id in the store, checked out in a
# private "slot": source in SLOT/linux, builds beside it. All slots have that
# layout, so they share the compiler cache, and git rewrites only the files that
# differ, so make rebuilds only those.

# shellcheck source=scripts/lib/series.sh
. "$root/scripts/lib/series.sh"

# snapshot FOLDER: print the id of FOLDER's files, committed or not.
snapshot() (
	lock "$slot/snapshot.lock"
	export GIT_INDEX_FILE=$slot/snapshot.index
	rm -f "$GIT_INDEX_FILE.lock"
	if [[ ! -f $GIT_INDEX_FILE ]]; then
		say "reading $1"
		# The kernel tracks a few files that its .gitignore hides.
		store_git read-tree "$base"
	fi
	store_git -C "$1" --work-tree=. add -A
	store_git write-tree
)

# select_tree patched|unpatched|/FOLDER: set tree_kind, tree_id, slot and base.
select_tree() {
	tree_kind=$1
	if [[ $1 == /* ]]; then
		[[ -f $1/Makefile && -f $1/Kconfig ]] || die "$1 is not a kernel tree"
	fi
	base=$(base_commit)
	slot=$cache/build/$1
	case $1 in
	patched) tree_id=$(series_commit) ;;
	unpatched) tree_id=$base ;;
	*)
		slot=$cache/build/tree-$(digest "$1")
		tree_id=$(snapshot "$1")
		;;
	esac
	tree_id=$(store_git rev-parse "$tree_id^{tree}")
}

# tree_digest EXCLUDE [FOLDER/...]: a digest of what the selected tree has in the
# FOLDERs, without the entries that match the regular expression EXCLUDE.
tree_digest() {
	digest "$(store_git -C / ls-tree "$tree_id" "${@:2}" | grep -Ev $'\t'"($1)\$")"
}

# tree_files FOLDER PATH...: copy PATHs of the selected tree into FOLDER.
tree_files() {
	mkdir -p "$1"
	store_git -C / archive "$tree_id" "${@:2}" | tar -xm -C "$1"
}

slot_is_current() {
	[[ -f $slot/id && $(<"$slot/id") == "$tree_id" ]]
}

move_slot() (
	export GIT_INDEX_FILE=$slot/index
	if [[ ! -f $GIT_INDEX_FILE ]]; then
		need_space "$slot" "$linux_megabytes"
		say "checking out the $tree_kind source"
	fi
	rm -f "$slot/id" "$GIT_INDEX_FILE.lock"
	store_git -C "$slot/linux" --work-tree=. read-tree --reset -u "$tree_id"
	echo "$tree_id" >"$slot/id"
)

# Put the selected tree in $slot/linux, and keep it there until this (sub)shell
# ends. Any number of runs may hold the same tree.
hold_tree() {
	local fd tries=0
	[[ $cache != *[[:space:]:]* ]] ||
		die "the kernel cannot be built under '$cache': set XDG_CACHE_HOME to a path without spaces or colons"
	mkdir -p "$slot/linux"
	exec {fd}>>"$slot/lock"
	while flock -s "$fd" && ! slot_is_current; do
		# Another run may do the move and then hold the tree for long.
		if flock -x -w 2 "$fd"; then
			slot_is_current || move_slot
		elif ((tries++ % 30 == 0)); then
			say "waiting for a build of other sources in $slot"
		fi
	done
}
