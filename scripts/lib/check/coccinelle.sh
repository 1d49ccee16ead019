# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# The base's coccicheck, on a folder that has the touched files only.

# cocci_reports FOLDER SCRIPT
cocci_reports() (
	cd "$1" || exit
	PATH=$system_path MODE=report COCCI=$2 J=1 srcroot=. srctree=. \
		"$tmp/cocci/scripts/coccicheck" &>"$1.log" ||
		die "coccicheck failed on ${2##*/}: $(tail -n 5 "$1.log")"
	sed -En 's,^\./([^ :]+:[0-9]+:),\1,p' "$1.log"
)

coccinelle_findings() {
	local script files new=$tmp/cocci-new old=$tmp/cocci-old
	say "running coccinelle on $# files"
	tree_files "$new" "$@"
	mapfile -t files < <(in_base "$@")
	select_tree unpatched
	tree_files "$old" COPYING "${files[@]}"
	tree_files "$tmp/cocci" scripts/coccicheck scripts/coccinelle
	# One script at a time, since those with OCaml in them need its compiler and
	# would end the run.
	while read -r script; do
		cocci_reports "$new" "$script" >"$new.reports"
		if [[ -s $new.reports ]]; then
			cocci_reports "$old" "$script" >"$old.reports"
			new_findings "$old.reports" "$new.reports"
		fi
	done < <(grep -rlE 'virtual\s+report' "$tmp/cocci/scripts/coccinelle" |
		xargs -d '\n' grep -LE '(script|initialize): *ocaml' | sort)
}

run_coccinelle() {
	local files
	select_tree patched
	mapfile -t files < <(touched "$base" "$tree_id" '*.[ch]')
	((${#files[@]})) || return 0
	cached_verdict "coccinelle: ${#files[@]} files" \
		"$base$(spatch --version)$(tree_digest '' "${files[@]}")" coccinelle_findings "${files[@]}"
}
