# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For a copy of this repository whose series differs, so that its builds do not
# take the place of the real ones.

# shellcheck source=scripts/lib/constants.sh
. "${BASH_SOURCE[0]%/*}/../scripts/lib/constants.sh"

# build_apart FOLDER: commands keep their build folders under FOLDER from here on,
# and share the rest of the cache.
build_apart() {
	local name
	base_commit >/dev/null
	mkdir -p "$1/perf-relations" "$cache"/{ccache,downloads,products}
	for name in store.git store.lock ccache downloads products; do
		ln -sfn "$cache/$name" "$1/perf-relations/$name"
	done
	export XDG_CACHE_HOME=$1
}
