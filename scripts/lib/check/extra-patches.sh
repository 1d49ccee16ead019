# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The patches that are no part of the series still fit it.

# shellcheck source=scripts/lib/base.sh
. "${BASH_SOURCE[0]%/*}/../base.sh"

# failure_of COMMAND...: print what it says if it fails.
failure_of() {
	"$@" &>"$tmp/failure" &
	wait $! || cat "$tmp/failure"
}

faults_on_top() {
	local commit
	commit=$(series_commit)
	commit_in_store "$commit" --no-3way "$root/tests/long/faults.patch"
}

# port_findings FILE...: apply the series to these files of the older release.
port_findings() (
	local dir
	read_pin other-pin
	dir=$(mktemp -d "$tmp/port.XXXXXX")
	unpack_base '' "$dir"
	cd "$dir" || exit
	plain_git init -q
	plain_git add -f Makefile "$@"
	plain_git -c user.name=Linux -c user.email= commit -qm "Linux $linux_version"
	failure_of "$root/scripts/apply" .
)

run_extra_patches() {
	local patches=() patch base tree files key
	verdict "extra-patches: faults.patch applies" "$(failure_of faults_on_top)"
	for patch in "$root"/optional/*.patch; do
		verdict "extra-patches: ${patch#"$root"/} applies" \
			"$(failure_of "$root/scripts/mbox" --recipients --topic "$(basename "$patch" .patch)")"
	done

	read_series patches
	base=$(base_commit)
	tree=$(find_tree patched)
	mapfile -t files < <(changed_files "$base" "$tree" ':!tools/perf' ':!tools/include')
	mapfile -t files < <(files_in "$base" "${files[@]}")
	key=$(digest_files "${patches[@]}" "$root"/{ports,configs/other-pin,scripts/apply})
	cached_verdict "extra-patches: ports/ carries the series to the older release" "$key" \
		port_findings "${files[@]}"
}
