# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Sparse, on the touched kernel files.

# shellcheck source=scripts/lib/constants.sh
. "${BASH_SOURCE[0]%/*}/../constants.sh"

fill_sparse() {
	local tarball
	tarball=$(debian_tarball "$sparse_suite" "$sparse_package" "$sparse_tarball" "$sparse_sha256" \
		"put sparse 0.6.5 or later on PATH")
	mkdir "$tmp/sparse"
	tar -xf "$tarball" -C "$tmp/sparse" --strip-components=1
	logged "building sparse" make -C "$tmp/sparse" -j"$(nproc)" CFLAGS='-O1 -w' \
		HAVE_LLVM=no HAVE_LIBXML=no HAVE_GTK=no HAVE_SQLITE=no sparse
	cp "$tmp/sparse/sparse" "$1"
}

# find_sparse TREE: print the path of a sparse that this kernel accepts.
find_sparse() {
	local dir
	tree_files "$1" "$tmp/valid" scripts/checker-valid.sh
	if [[ $("$tmp/valid/scripts/checker-valid.sh" sparse) == 1 ]]; then
		command -v sparse
	else
		dir=$(product sparse "${sparse_sha256:0:16}" fill_sparse)
		echo "$dir/sparse"
	fi
}

# without_kfuncs SOURCE: a kfunc is global and has no declaration, by design; sparse
# objects to each.
without_kfuncs() {
	local file line text
	while IFS=: read -r file line text; do
		if [[ $text != *'was not declared'* ||
			$(sed -n "${line}p" "$1/$file") != __bpf_kfunc* ]]; then
			echo "$file:$line:$text"
		fi
	done
}

# diagnostics TREE ARCH SPARSE CHANGED FILE...: what gcc and SPARSE say about the files in
# the list CHANGED when the FILEs are compiled.
diagnostics() (
	local build=("$1" "$2" "lint-$2") files=("${@:5}") file log
	((${#files[@]})) || exit 0
	hold_configured "${build[@]}"
	log=$(mktemp "$tmp/sparse.XXXXXX")
	env -C "$(build_folder "${build[@]}")" rm -f "${files[@]/%.c/.o}"
	say "running sparse on ${#files[@]} ${1%:*} files ($2)"
	kmake "${build[@]}" -O C=2 CHECK="$3" "${files[@]/%.c/.o}" &>"$log" ||
		die "$(grep -B12 -m1 '^make.*\*\*\*' "$log")"
	for file in "${files[@]}"; do
		grep -q "CHECK .*$file\$" "$log" || die "kbuild did not run sparse on $file"
	done
	sed -E 's,^[^ :]*/linux/(include|arch|kernel|drivers|fs|lib|mm|samples)/,\1/,' "$log" |
		awk -F: 'FILENAME == ARGV[1] { changed[$0]; next }
			 $1 in changed && / (warning|error): /' <(echo "$4") - | sort -u |
		without_kfuncs "$(slot_of "$1")/linux"
)

# sparse_findings TREE ARCH FILE...
sparse_findings() {
	local sparse changed base files
	sparse=$(find_sparse "$1")
	changed=$(touched "$1")
	diagnostics "$1" "$2" "$sparse" "$changed" "${@:3}" >"$tmp/sparse.new"
	[[ -s $tmp/sparse.new ]] || return 0
	base=$(find_tree unpatched)
	mapfile -t files < <(files_in "$base" "${@:3}")
	diagnostics "$base" "$2" "$sparse" "$changed" "${files[@]}" >"$tmp/sparse.old"
	new_findings "$tmp/sparse.old" "$tmp/sparse.new"
}

run_sparse() {
	local tree arch files
	tree=$(find_tree patched)
	for arch in x86_64 arm64; do
		mapfile -t files < <(touched "$tree" '*.c' | for_arch "$arch")
		if ((${#files[@]})); then
			cached_verdict "sparse: ${#files[@]} files for $arch" "$(compile_key "$tree" "$arch")" \
				sparse_findings "$tree" "$arch" "${files[@]}"
		fi
	done
}
