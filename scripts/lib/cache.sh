# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Build products, kept under a digest of their inputs and never changed after.

# shellcheck source=scripts/lib/constants.sh
. "${BASH_SOURCE[0]%/*}/constants.sh"

# digest WORD...
digest() {
	printf '%s\0' "$@" | sha256sum | cut -c1-16
}

# digest_files PATH...: of the contents of files and of all that is in folders.
digest_files() {
	local path
	for path; do
		if [[ -d $path ]]; then
			(cd "$path" && find -L . -name .git -prune -o -type f -print0 |
				sort -z | xargs -0r sha256sum)
		else
			sha256sum <"$path"
		fi
	done | sha256sum | cut -c1-16
}

# lock FILE: wait for FILE's lock, and hold it until this (sub)shell ends.
lock() {
	local fd
	mkdir -p "${1%/*}"
	exec {fd}>>"$1"
	if ! flock -n "$fd"; then
		say "waiting for another run (${1#"$cache"/})"
		flock "$fd"
	fi
}

# product NAME KEY FUNCTION [ARG...]: print the folder of a product. If there is
# none yet, "FUNCTION FOLDER ARG..." fills it, in a subshell.
product() (
	dir=$cache/products/$1-$2
	if [[ ! -d $dir ]]; then
		lock "$dir.lock"
	fi
	if [[ ! -d $dir ]]; then
		rm -rf "$dir.part"
		mkdir "$dir.part"
		"$3" "$dir.part" "${@:4}" >&2
		mv "$dir.part" "$dir"
		find "$cache/products" -maxdepth 1 -name "$1-*" -mtime +14 -exec rm -rf {} +
	fi
	touch "$dir"
	printf '%s\n' "$dir"
)
