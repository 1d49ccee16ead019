# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The store: a private git repository with the base kernel and every tree that
# was built from it.

# shellcheck source=scripts/lib/constants.sh
. "${BASH_SOURCE[0]%/*}/constants.sh"

store=$cache/store.git

# git that the user's configuration cannot change.
plain_git() {
	GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 \
		git -c gc.auto=0 -c core.excludesFile=/dev/null -c core.attributesFile=/dev/null "$@"
}

store_git() {
	plain_git --git-dir="$store" "$@"
}

# unpack_base SOURCE FOLDER: SOURCE is a tarball, a git URL, or empty for the pin.
unpack_base() {
	local from=$1
	if [[ -z $from ]] && debian_download "$linux_suite" "$linux_package" "$linux_tarball"; then
		from=$cache/downloads/$linux_tarball
		check_sha256 "$from" "$linux_sha256"
	elif [[ -z $from ]]; then
		say "Debian's $linux_tarball cannot be had here, so the source is the stable tag;" \
			"scripts/apply --source takes any other tarball or git URL of Linux $linux_version"
		from=$linux_git
	elif [[ -f $from && ${from##*/} == "$linux_tarball" ]]; then
		check_sha256 "$from" "$linux_sha256"
	elif [[ ! -e $from && $from != *:* ]]; then
		die "--source $from: no such file"
	fi

	if [[ -f $from ]]; then
		logged "unpacking $from" \
			tar --force-local --no-same-owner -xf "$from" -C "$2" --strip-components=1
	else
		logged "cloning v$linux_version of $from" \
			git -c core.autocrlf=false clone --depth 1 --branch "v$linux_version" -- "$from" "$2"
		rm -rf "$2/.git"
	fi
}

# Print the release, such as 7.3.8, of the kernel Makefile on standard input.
makefile_version() {
	awk '/^(VERSION|PATCHLEVEL|SUBLEVEL) = / { printf "%s%s", dot, $3; dot = "." }'
}

base_ref() {
	echo "refs/heads/base-${linux_sha256:0:12}"
}

# import_base SOURCE
import_base() (
	dir=$(mktemp -d "$tmp/base.XXXXXX")
	need_space "$cache" $((2 * linux_megabytes))
	unpack_base "$1" "$dir"
	version=$(makefile_version 2>/dev/null <"$dir/Makefile" || true)
	[[ $version == "$linux_version" ]] ||
		die "the source is not Linux $linux_version: its Makefile gives '$version'"

	plain_git init -q --bare "$store"
	export GIT_INDEX_FILE=$dir.index
	logged "importing Linux $linux_version into git" store_git -C "$dir" --work-tree=. add -Afv
	# A fixed identity and date give every machine the same commit.
	export GIT_{AUTHOR,COMMITTER}_{NAME=Linux,EMAIL=,DATE='@1 +0000'}
	tree=$(store_git write-tree)
	commit=$(store_git commit-tree -m "Linux $linux_version" "$tree")
	store_git update-ref "$(base_ref)" "$commit"
	rm -rf "$dir"
)

# Print the base's commit in the store.
base_commit() (
	need_tools source
	lock "$cache/store.lock"
	store_git rev-parse -q --verify "$(base_ref)" &>/dev/null || import_base ''
	store_git rev-parse "$(base_ref)"
)
