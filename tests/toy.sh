# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# A copy of this repository that is pinned to a toy kernel of five files, with a
# series of three patches, a cache of its own, and a space in its path.

# shellcheck source=scripts/lib/constants.sh
. "${BASH_SOURCE[0]%/*}/../scripts/lib/constants.sh"

export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
unset GIT_{AUTHOR,COMMITTER}_{NAME,EMAIL} EMAIL

# commit TREE SUBJECT
commit() {
	git -C "$1" add -A
	git -C "$1" -c user.name=Toy -c user.email=toy@example.org commit -qm "$2" -m 'Assisted-by: LLM'
}

tree_of() {
	git -C "$1" rev-parse 'HEAD^{tree}'
}

make_toy() (
	mkdir -p "$tmp"/toy/{linux/kernel/events,cache/perf-relations/downloads}
	cd "$tmp/toy" || exit
	IFS=. read -r major minor stable <<<"$linux_version"
	printf 'VERSION = %s\nPATCHLEVEL = %s\nSUBLEVEL = %s\n' "$major" "$minor" "$stable" >linux/Makefile
	echo 'mainmenu "Toy"' >linux/Kconfig
	echo PERF >linux/MAINTAINERS
	mkdir linux/scripts
	cat >linux/scripts/get_maintainer.pl <<-'EOF'
		print qq("Keeper, A." <keeper\@example.org> (maintainer:TOY)\n), "list\@example.org (open list)\n";
	EOF
	seq 20 >linux/kernel/events/core.c
	tarball=cache/perf-relations/downloads/$linux_tarball
	tar -cJf "$tarball" linux

	git init -q -b main linux
	commit linux Base
	git -C linux tag "v$linux_version"
	git clone -q linux patched
	sed -i 's/^5$/five/' patched/kernel/events/core.c
	commit patched 'toy: Spell out a number, under a subject so long that git has to fold it'
	mkdir patched/kernel/events/tests
	echo CONFIG_KUNIT=y >patched/kernel/events/tests/.kunitconfig
	printf 'F:\tkernel/events/tests/\n' >>patched/MAINTAINERS
	commit patched 'toy: Add a suite'
	install /dev/null patched/run
	sed -i 's/^15$/fifteen/' patched/kernel/events/core.c
	commit patched 'toy: Add a program'

	repo="$PWD/the repo"
	copy_repository "$repo"
	printf '%s\n' "linux_sha256=$(sha256sum <"$tarball" | cut -c1-64)" linux_megabytes=1 \
		"linux_git=file://$tmp/toy/linux" >>"$repo/configs/pin"
	printf 'toy: Count in words\n\nThe reason.\n' >"$repo/cover-letter.txt"
	mkdir "$repo/covers"
	printf 'toy: Spell\n\nWhy to spell.\n' >"$repo/covers/words.txt"
	printf 'toy: Run\n\nWhy to run.\n' >"$repo/covers/runs.txt"
	printf '%s\n' "words - $(git -C patched log -1 --format=%s HEAD~2)" 'runs words toy: Add a suite' \
		>"$repo/configs/topics"
	git init -q "$repo"
	XDG_CACHE_HOME=$PWD/cache "$repo/scripts/export" patched 2>/dev/null
	commit "$repo" Start
)

# Give this case a fresh copy in its folder: $repo, and the git trees "linux" and
# "patched". $patched is the id of the latter.
toy() {
	cp -a "$tmp/toy/." .
	repo="$PWD/the repo"
	patched=$(tree_of patched)
	export XDG_CACHE_HOME=$PWD/cache
}

# mock COMMAND SCRIPT: put a stand-in first on PATH.
mock() {
	mkdir -p mocks
	printf '#!/bin/sh\n%s\n' "$2" >"mocks/$1"
	chmod +x "mocks/$1"
	PATH=$PWD/mocks:$PATH
}

# on_host ID: pretend that the host runs this distribution.
on_host() {
	mkdir -p host/etc
	printf 'ID=%s\nVERSION_CODENAME=toy\n' "$1" >host/etc/os-release
	export PERF_RELATIONS_HOST=$PWD/host
}

make_toy
