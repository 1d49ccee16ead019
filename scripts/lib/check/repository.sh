# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Checks on this repository's files.

# shellcheck source=scripts/lib/base.sh
. "${BASH_SOURCE[0]%/*}/../base.sh"
# shellcheck source=scripts/lib/generate.sh
. "$root/scripts/lib/generate.sh"
# shellcheck source=scripts/lib/figures.sh
. "$root/scripts/lib/figures.sh"

run_generated() {
	local patches=() base commit path
	read_series patches
	base=$(base_commit)
	commit=$(series_commit)
	generate "$tmp/generated" "$store" "$base" "$commit"
	verdict "generated: series lists patches/ in order" \
		"$(diff <(printf '%s\n' "${patches[@]}") <(printf '%s\n' "$root"/patches/*))"
	for path in MAINTAINERS-snippet kunit/tests; do
		verdict "generated: $path is what the patches give" \
			"$(diff -ruN "$tmp/generated/$path" "$root/$path" 2>&1 | head -n 20)"
	done
}

run_figures() {
	local file
	for file in "${headline_files[@]}"; do
		verdict "figures: $file has those of docs/benchmark.md" \
			"$(with_headline "$root/$file" "$root/docs/benchmark.md" | diff "$root/$file" -)"
	done
}

run_topics() {
	local errors
	errors=$("$root/scripts/mbox" --topics 2>&1) && errors=''
	verdict topics "$errors"
}

run_tags() {
	local patches=() patch findings=''
	read_series patches
	for patch in "${patches[@]}"; do
		findings+=$(awk -v name="${patch##*/}" '
			/^---$/ { exit }
			/^Assisted-by: ./ { assisted = 1; next }
			tolower($0) ~ /^[a-z-]+-by:/ { print "\n" name ": " $0 }
			END { if (!assisted) print "\n" name ": no Assisted-by:" }' "$patch")
	done
	verdict tags "${findings#$'\n'}"
}

shellcheck_findings() {
	cd "$root" || exit
	shellcheck -f gcc "$@" || (($? == 1))
}

run_shell() {
	local files
	cd "$root" || exit
	mapfile -t files < <(grep -rlIE '^(#!/bin/(ba|busybox )?sh|#!/usr/bin/env bash|# shellcheck shell=)' \
		--exclude-dir={.git,patches} --exclude='*.md' . | sort)
	cached_verdict shell "$(shellcheck --version)${files[*]}$(digest_files .shellcheckrc "${files[@]}")" \
		shellcheck_findings "${files[@]}"
}
