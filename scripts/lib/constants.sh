# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# Paths and the pin, which common.sh sets once. All else goes to a function as an argument.

! declare -F read_pin >/dev/null || return 0

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
cache=$(realpath -m "${XDG_CACHE_HOME:-$HOME/.cache}/perf-relations")
# A folder that stands for / when asking what kind of host this is. For tests.
host=${PERF_RELATIONS_HOST-}
# checkpatch and kunit.py need the distribution's Python, with its modules.
system_path=/usr/bin:$PATH

# read_pin NAME: set the variables of configs/NAME, whatever ends its lines.
read_pin() {
	# shellcheck source=configs/pin
	. <(tr -d '\r' <"$root/configs/$1")
	: "${linux_version:?is not set in configs/$1}"
}

read_pin pin

mkdir -p "$cache/tmp" || die "cannot write to $cache: set XDG_CACHE_HOME to another folder"
tmp=$(mktemp -d "$cache/tmp/XXXXXXXX")
