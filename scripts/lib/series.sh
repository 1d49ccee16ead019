# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2034
# From the series file to git commits.

# shellcheck source=scripts/lib/base.sh
. "$root/scripts/lib/base.sh"

# In a tree that scripts/apply made: the series, what it sits on, and the last
# commit that patches/ is known to have held.
series_branch=perf-relations
series_base_branch=perf-relations-base
series_saved_ref=refs/perf-relations/saved

# Set the array "patches" to the paths that the series file lists.
read_series() {
	local name
	[[ -f $root/series ]] || die "$root/series is missing"
	patches=()
	while IFS= read -r name; do
		[[ -f $root/$name ]] || die "missing patch: series lists $name, which does not exist"
		patches+=("$root/$name")
	done < <(awk '{ sub(/(^|[ \t])#.*/, ""); gsub(/^[ \t]+|[ \t\r]+$/, "") } NF' "$root/series")
	((${#patches[@]})) || die "$root/series lists no patch"
}

# Have git commit, in this process only, as the author of the first patch.
commit_as_series_author() {
	local header
	header=$(plain_git mailinfo /dev/null /dev/null <"${patches[0]}")
	GIT_COMMITTER_NAME=$(sed -n 's/^Author: //p' <<<"$header")
	GIT_COMMITTER_EMAIL=$(sed -n 's/^Email: //p' <<<"$header")
	[[ $GIT_COMMITTER_NAME ]] || die "${patches[0]#"$root"/} has no From: line"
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

# commit_series OBJECTS BASE [GIT-AM-OPTION...]: write the patches as commits on BASE
# into the git object folder OBJECTS, and print the last. git am runs in a scratch
# repository with no files checked out, so a conflict leaves nothing to undo.
commit_series() (
	dir=$(mktemp -d "$tmp/am.XXXXXX")
	plain_git init -q "$dir"
	cd "$dir" || exit
	export GIT_OBJECT_DIRECTORY=$1
	need_space "$1" 20
	say "applying ${#patches[@]} patches"
	plain_git update-ref HEAD "$2"
	plain_git read-tree HEAD
	if ! plain_git am -q --committer-date-is-author-date "${@:3}" "${patches[@]}" &>"$dir.log"; then
		grep -v -e '^hint:' -e 'git am --' "$dir.log" >&2
		patch=${patches[$(plain_git rev-list --count "$2..HEAD")]}
		die "conflict: ${patch#"$root"/} does not apply; nothing was changed"
	fi
	plain_git rev-parse HEAD
)

# Print the commit in the store that has the series on top of the base.
series_commit() (
	read_series
	base=$(base_commit)
	ref=refs/series/$base-$(digest_files "${patches[@]}")
	lock "$cache/series.lock"
	if ! store_git rev-parse -q --verify "$ref"; then
		commit_as_series_author
		commit=$(commit_series "$store/objects" "$base")
		store_git update-ref "$ref" "$commit"
		echo "$commit"
	fi
)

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
