# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The source that is built. It is always a tree id in the store, checked out in a
# private "slot": source in SLOT/linux, builds beside it. All slots have that
# layout, so they share the compiler cache, and git rewrites only the files that
# differ, so make rebuilds only those.
#
# A TREE is the word KIND:ID. Trees of one KIND share a slot.

# shellcheck source=scripts/lib/topics.sh
. "${BASH_SOURCE[0]%/*}/topics.sh"

# slot_of TREE
slot_of() {
	local kind=${1%:*}
	[[ $kind != /* ]] || kind=tree-$(digest "$kind")
	echo "$cache/build/$kind"
}

# snapshot FOLDER: print the id of FOLDER's files, committed or not.
snapshot() (
	local base slot
	[[ -f $1/Makefile && -f $1/Kconfig ]] || die "$1 is not a kernel tree"
	base=$(base_commit)
	slot=$(slot_of "$1:")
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

# tree_of_commit KIND COMMIT: print the TREE.
tree_of_commit() {
	local id
	id=$(store_git rev-parse "$2^{tree}")
	echo "$1:$id"
}

# find_tree patched|unpatched|topic:NAME|/FOLDER: print the TREE.
find_tree() {
	local kind=$1 id table
	case $1 in
	patched) id=$(series_commit) ;;
	unpatched) id=$(base_commit) ;;
	topic:*)
		kind=topic
		table=$(topic_table)
		id=$(topic_commit "$table" "${1#topic:}")
		;;
	*) id=$(snapshot "$1") ;;
	esac
	tree_of_commit "$kind" "$id"
}

# tree_options TREE: print, a word to a line, the options that make scripts/boot take it.
tree_options() {
	case $1 in
	unpatched:*) echo --unpatched ;;
	/*) printf '%s\n' --tree "${1%:*}" ;;
	esac
}

# tree_digest TREE EXCLUDE [FOLDER/...]: a digest of what TREE has in the FOLDERs,
# without the entries that match the regular expression EXCLUDE.
tree_digest() {
	digest "$(store_git -C / ls-tree "${1##*:}" "${@:3}" | grep -Ev $'\t'"($2)\$")"
}

# tree_files TREE FOLDER PATH...: copy PATHs into FOLDER.
tree_files() {
	mkdir -p "$2"
	store_git -C / archive "${1##*:}" "${@:3}" | tar -xm -C "$2"
}

# changed_files BEFORE TREE PATTERN...: those that TREE adds or changes. BEFORE is a TREE too.
changed_files() {
	store_git -C / diff-tree -r --name-only --diff-filter=d "${1##*:}" "${2##*:}" -- "${@:3}"
}

# slot_has SLOT ID
slot_has() {
	[[ -f $1/id && $(<"$1/id") == "$2" ]]
}

# move_slot SLOT ID
move_slot() (
	export GIT_INDEX_FILE=$1/index
	if [[ ! -f $GIT_INDEX_FILE ]]; then
		need_space "$1" "$linux_megabytes"
		say "checking out the source in $1"
	fi
	rm -f "$1/id" "$GIT_INDEX_FILE.lock"
	store_git -C "$1/linux" --work-tree=. read-tree --reset -u "$2"
	echo "$2" >"$1/id"
)

# hold_tree TREE: put it in its SLOT/linux, and keep it there until this (sub)shell
# ends. Any number of runs may hold the same tree.
hold_tree() {
	local slot id=${1##*:} fd tries=0
	[[ $cache != *[[:space:]:]* ]] ||
		die "the kernel cannot be built under '$cache': set XDG_CACHE_HOME to a path without spaces or colons"
	slot=$(slot_of "$1")
	mkdir -p "$slot/linux"
	exec {fd}>>"$slot/lock"
	while flock -s "$fd" && ! slot_has "$slot" "$id"; do
		# Another run may do the move and then hold the tree for long.
		if flock -x -w 2 "$fd"; then
			slot_has "$slot" "$id" || move_slot "$slot" "$id"
		elif ((tries++ % 30 == 0)); then
			say "waiting for a build of other sources in $slot"
		fi
	done
}
