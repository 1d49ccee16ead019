# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The stress test as a case of scripts/test.

# shellcheck source=scripts/lib/constants.sh
. "${BASH_SOURCE[0]%/*}/../../scripts/lib/constants.sh"

# A sheaf keeps a pointer to each object that it has handed out, which hides a leak from
# kmemleak. A cache that is debugged has no sheaves.
export no_sheaves='slab_debug=F,kmalloc-*'

run_stress() {
	"$root/tests/stress/run" "$@" >"$tmp/tally"
}

# stress_case NAME SEED SECONDS BOOT-OPTION...: the tally follows the result.
stress_case() {
	local start=$SECONDS
	try "$1" run_stress "${@:2}"
	echo "# $((SECONDS - start)) s on the host"
	sed 's/^/# /' "$tmp/tally"
}
