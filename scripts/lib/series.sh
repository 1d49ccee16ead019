# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# From the series file to git commits.

# shellcheck source=scripts/lib/base.sh
. "${BASH_SOURCE[0]%/*}/base.sh"

# In a tree that scripts/apply made: the series, what it sits on, and the last
# commit that patches/ is known to have held.
series_branch=perf-relations
series_base_branch=perf-relations-base
series_saved_ref=refs/perf-relations/saved

# read_series ARRAY [FOLDER]: fill ARRAY with the paths that FOLDER's series file lists.
read_series() {
	local -n listed=$1
	local folder=${2-$root} name
	[[ -f $folder/series ]] || die "$folder/series is missing"
	listed=()
	while IFS= read -r name; do
		[[ -f $folder/$name ]] || die "missing patch: series lists $name, which does not exist"
		listed+=("$folder/$name")
	done < <(awk '{ sub(/(^|[ \t])#.*/, ""); gsub(/^[ \t]+|[ \t\r]+$/, "") } NF' "$folder/series")
	((${#listed[@]})) || die "$folder/series lists no patch"
}

# commit_as_author PATCH: have git commit, in this process only, as the author of PATCH.
commit_as_author() {
	local header
	header=$(plain_git mailinfo /dev/null /dev/null <"$1")
	GIT_COMMITTER_NAME=$(sed -n 's/^Author: //p' <<<"$header")
	GIT_COMMITTER_EMAIL=$(sed -n 's/^Email: //p' <<<"$header")
	[[ $GIT_COMMITTER_NAME ]] || die "${1#"$root"/} has no From: line"
	export GIT_COMMITTER_NAME GIT_COMMITTER_EMAIL
}

# commit_as_user FOLDER: have git commit, in this process only, as the identity that
# is configured for FOLDER. Fails if there is none.
commit_as_user() {
	local ident
	ident=$(git -C "$1" -c user.useConfigOnly=true var GIT_COMMITTER_IDENT 2>/dev/null) || return
	ident=${ident%>*}
	export GIT_COMMITTER_NAME=${ident% <*} GIT_COMMITTER_EMAIL=${ident##*<}
}

# port_for TREE COMMIT: print the patch in ports/ that COMMIT's release needs, if any.
port_for() {
	local version
	version=$(git -C "$1" cat-file blob "$2:Makefile" 2>/dev/null | makefile_version || true)
	[[ ! -f $root/ports/${version%.*}.patch ]] || echo "$root/ports/${version%.*}.patch"
}

# commit_series OBJECTS BASE [GIT-AM-OPTION...] -- PATCH...: write the PATCHes as commits on
# BASE into the git object folder OBJECTS, and print the last. git am runs in a scratch
# repository, so a conflict leaves nothing to undo.
commit_series() (
	local dir base=$2 options=() applied
	dir=$(mktemp -d "$tmp/am.XXXXXX")
	plain_git init -q "$dir"
	cd "$dir" || exit
	export GIT_OBJECT_DIRECTORY=$1
	need_space "$1" 20
	shift 2
	while [[ $1 != -- ]]; do
		options+=("$1")
		shift
	done
	shift
	say "applying $# patches"
	plain_git update-ref HEAD "$base"
	plain_git read-tree HEAD
	# A merge takes a file that git am has checked out by itself for an edited one.
	sed -n 's,^--- a/,,p' "$@" | sort -u | plain_git checkout-index -qu --stdin || true
	if ! plain_git am -q --committer-date-is-author-date "${options[@]}" "$@" &>"$dir.log"; then
		grep -v -e '^hint:' -e 'git am --' "$dir.log" >&2
		applied=$(plain_git rev-list --count "$base..HEAD")
		shift "$applied"
		die "conflict: ${1#"$root"/} does not apply; nothing was changed"
	fi
	plain_git rev-parse HEAD
)

# commit_in_store BASE GIT-AM-OPTION PATCH...: the same in the store, once.
commit_in_store() (
	local ref commit
	ref=refs/series/$1-$(digest_files "${@:3}")
	lock "$cache/series.lock"
	if ! store_git rev-parse -q --verify "$ref"; then
		commit_as_author "$3"
		commit=$(commit_series "$store/objects" "$1" "$2" -- "${@:3}")
		store_git update-ref "$ref" "$commit"
		echo "$commit"
	fi
)

# Print the commit in the store that has the series on top of the base.
series_commit() {
	local patches=() base
	read_series patches
	base=$(base_commit)
	commit_in_store "$base" --no-3way "${patches[@]}"
}

# need_clean_tree TREE: TREE is the top of a git tree with nothing uncommitted.
need_clean_tree() {
	local top state changes
	top=$(git -C "$1" rev-parse --show-toplevel) || die "$1 is not a git tree"
	[[ $top -ef $1 ]] || die "$1 is not the top of a git tree"
	git -C "$1" rev-parse -q --verify HEAD >/dev/null || die "$1 has no commit"
	for state in rebase-apply rebase-merge MERGE_HEAD; do
		[[ ! -e $(git -C "$1" rev-parse --absolute-git-dir)/$state ]] ||
			die "$1 is in the middle of a git am, rebase or merge; finish or abort it"
	done
	changes=$(git -C "$1" status --porcelain --untracked-files=no)
	[[ -z $changes ]] || die "$1 has uncommitted changes; commit or stash them:"$'\n'"$changes"
}
