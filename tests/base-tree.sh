# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# A user's git tree of the real kernel, with a throwaway identity.

export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_COMMITTER_NAME=Tester GIT_COMMITTER_EMAIL=tester@example.org

# enter_base FILE...: enter a git tree of $base. To save time, only FILEs are checked out.
enter_base() {
	git init -q linux
	cd linux || exit
	echo "$store/objects" >.git/objects/info/alternates
	git config user.email "$GIT_COMMITTER_EMAIL"
	printf '/%s\n' "$@" >.git/info/sparse-checkout
	git config core.sparseCheckout true
	git checkout -q -b main "$base"
}
