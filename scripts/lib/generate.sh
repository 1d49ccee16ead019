# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# From git commits to the files of this repository that are made from them.

# shellcheck source=scripts/lib/constants.sh
. "${BASH_SOURCE[0]%/*}/constants.sh"

generated=(patches series MAINTAINERS-snippet kunit/tests)
suites=kernel/events/tests
patch_format=(--zero-commit --no-signature --abbrev=12 --no-renames --diff-algorithm=myers)

# history_only REPOSITORY: print a bare repository with REPOSITORY's objects and
# none of its configuration, attributes or notes, which would change the patches.
history_only() {
	local dir shallow
	dir=$(mktemp -d "$tmp/history.XXXXXX")
	plain_git init -q --bare "$dir"
	git -C "$1" rev-parse --path-format=absolute --git-path objects >"$dir/objects/info/alternates"
	shallow=$(git -C "$1" rev-parse --path-format=absolute --git-path shallow)
	[[ ! -f $shallow ]] || cp "$shallow" "$dir"
	# As the kernel's .gitattributes has it, which a bare repository does not read.
	echo '*.[ch] diff=cpp' >"$dir/info/attributes"
	echo "$dir"
}

# generate FOLDER REPOSITORY BASE TIP: write all of "generated" into FOLDER.
generate() (
	history=$(history_only "$2")
	mkdir -p "$1/kunit/tests"
	cd "$1" || exit
	export GIT_DIR=$history
	plain_git format-patch "${patch_format[@]}" --no-numbered -o patches "$3..$4" >series
	plain_git diff "$3" "$4" -- MAINTAINERS |
		sed -n '/^@@/,$s/^+//p' | sed '/./,$!d' | tac | sed '/./,$!d' | tac >MAINTAINERS-snippet
	if plain_git cat-file -e "$4:$suites" 2>/dev/null; then
		plain_git -c tar.umask=022 archive "$4:$suites" | tar -xm --no-same-owner -C kunit/tests
	fi
)
