# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A user's git tree of the real kernel, with a throwaway identity.

# shellcheck source=scripts/lib/base.sh
. "${BASH_SOURCE[0]%/*}/../scripts/lib/base.sh"

export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_COMMITTER_NAME=Tester GIT_COMMITTER_EMAIL=tester@example.org

# enter_base COMMIT FILE...: enter a git tree of COMMIT. To save time, only FILEs are checked out.
enter_base() {
	git init -q linux
	cd linux || exit
	echo "$store/objects" >.git/objects/info/alternates
	git config user.email "$GIT_COMMITTER_EMAIL"
	printf '/%s\n' "${@:2}" >.git/info/sparse-checkout
	git config core.sparseCheckout true
	git checkout -q -b main "$1"
}
