# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The base's coccicheck, on the functions that the series adds or changes.

# shellcheck source=scripts/lib/constants.sh
. "${BASH_SOURCE[0]%/*}/../constants.sh"

# cocci_reports FOLDER SCRIPT
cocci_reports() (
	cd "$1" || exit
	PATH=$system_path MODE=report COCCI=$2 J=1 srcroot=. srctree=. \
		"$tmp/cocci/scripts/coccicheck" &>"$1.log" ||
		die "coccicheck failed on ${2##*/}: $(tail -n 5 "$1.log")"
	sed -En 's,^\./([^ :]+:[0-9]+:),\1,p' "$1.log"
)

# changed_functions -|+ FOLDER TREE FILE...: write the FILEs as the base (-) or TREE
# (+) has them, with blank lines for the body of each function that is the same in both.
changed_functions() {
	local base file
	base=$(base_commit)
	mkdir -p "$2"
	for file in "${@:4}"; do
		mkdir -p "$2/${file%/*}"
		store_git -C / diff-tree -p -U1000000 "$base" "${3##*:}" -- "$file" | awk -v side="$1" '
			function flush() { for (i = 0; i < n; i++) print changed ? body[i] : ""; n = 0 }
			!started { started = /^@@/; next }
			{ mark = substr($0, 1, 1); text = substr($0, 2) }
			mark != " " { changed = 1; if (mark != side) next }
			inside && text !~ /^}/ { body[n++] = text; next }
			{ flush(); print text; inside = text == "{" }
			text == "" { changed = 0 }
			END { flush() }' >"$2/$file"
	done
}

# coccinelle_findings TREE FILE...: each script takes long to start, so it gets all FILEs.
coccinelle_findings() {
	local script files new=$tmp/cocci-new old=$tmp/cocci-old
	say "running coccinelle on $(($# - 1)) files"
	mapfile -t files < <({ printf '%s\n' "${@:2}"; touched "$1" '*.h'; } | sort -u)
	changed_functions + "$new" "$1" "${files[@]}"
	changed_functions - "$old" "$1" "${files[@]}"
	tree_files "$(base_commit)" "$tmp/cocci" scripts/coccicheck scripts/coccinelle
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

# cocci_key TREE SPATCH-VERSION FILE: spatch may also read the headers beside FILE and
# under include/.
cocci_key() {
	local headers
	mapfile -t headers < <(touched "$1" 'include/*.h' "${3%/*}/*.h")
	digest "$(base_commit)" "$2" "$3" "$(tree_digest "$1" '' "$3" "${headers[@]}")" \
		"$(digest_files "${BASH_SOURCE[0]}")"
}

findings_in_file() {
	awk -F: -v file="$1" '$1 == file' "$tmp/cocci.findings"
}

run_coccinelle() {
	local spatch tree files file dir stale=() findings=()
	local -A keys
	spatch=$(spatch --version)
	tree=$(find_tree patched)
	mapfile -t files < <(touched "$tree" '*.[ch]')
	((${#files[@]})) || return 0
	for file in "${files[@]}"; do
		keys[$file]=$(cocci_key "$tree" "$spatch" "$file")
		touch -c "$cache/products/coccinelle-${keys[$file]}"
		[[ -d $cache/products/coccinelle-${keys[$file]} ]] || stale+=("$file")
	done
	((${#stale[@]} == 0)) || coccinelle_findings "$tree" "${stale[@]}" >"$tmp/cocci.findings"
	for file in "${files[@]}"; do
		dir=$(product coccinelle "${keys[$file]}" fill_findings findings_in_file "$file")
		findings+=("$dir/findings")
	done
	verdict "coccinelle: ${#files[@]} files" "$(cat "${findings[@]}")"
}
