# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2034
# Checks that compile kernel files.

# The files to compile for arm64. All others are compiled for x86_64.
arm64_files='^arch/arm64/|^drivers/perf/|pmuv3'

# for_arch: keep those of the files on standard input that are for this arch.
for_arch() {
	awk -v arm64="$arm64_files" -v arch="$arch" '($0 ~ arm64) == (arch == "arm64")'
}

# compile_key: what the findings of a check that compiles depend on.
compile_key() {
	select_config "lint-$arch"
	digest "$base" "$(kernel_key)"
}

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

# Print the path of a sparse that this kernel accepts.
find_sparse() {
	local dir
	tree_files "$tmp/valid" scripts/checker-valid.sh
	if [[ $("$tmp/valid/scripts/checker-valid.sh" sparse) == 1 ]]; then
		command -v sparse
	else
		dir=$(product sparse "${sparse_sha256:0:16}" fill_sparse)
		echo "$dir/sparse"
	fi
}

# A kfunc is global and has no declaration, by design; sparse objects to each.
without_kfuncs() {
	local file line text
	while IFS=: read -r file line text; do
		if [[ $text != *'was not declared'* ||
			$(sed -n "${line}p" "$slot/linux/$file") != __bpf_kfunc* ]]; then
			echo "$file:$line:$text"
		fi
	done
}

# diagnostics FILE...: what gcc and $sparse say about the files in $changed when
# the FILEs are compiled.
diagnostics() (
	(($#)) || exit 0
	select_config "lint-$arch"
	hold_objdir
	objects=("${@/%.c/.o}")
	log=$(mktemp "$tmp/sparse.XXXXXX")
	(cd "$objdir" && rm -f "${objects[@]}")
	say "running sparse on $# $tree_kind files ($arch)"
	kmake -O C=2 CHECK="$sparse" "${objects[@]}" &>"$log" || die "$(tail -n 40 "$log")"
	for file; do
		grep -q "CHECK .*$file\$" "$log" || die "kbuild did not run sparse on $file"
	done
	sed -E 's,^[^ :]*/linux/(include|arch|kernel|drivers|fs|lib|mm|samples)/,\1/,' "$log" |
		awk -F: 'FILENAME == ARGV[1] { changed[$0]; next }
			 $1 in changed && / (warning|error): /' <(echo "$changed") - | sort -u |
		without_kfuncs
)

sparse_findings() {
	local sparse changed files
	sparse=$(find_sparse)
	changed=$(touched "$base" "$tree_id")
	diagnostics "$@" >"$tmp/sparse.new"
	[[ -s $tmp/sparse.new ]] || return 0
	mapfile -t files < <(in_base "$@")
	select_tree unpatched
	diagnostics "${files[@]}" >"$tmp/sparse.old"
	new_findings "$tmp/sparse.old" "$tmp/sparse.new"
}

run_sparse() {
	local name files
	select_tree patched
	for name in x86_64 arm64; do
		select_arch "$name"
		mapfile -t files < <(touched "$base" "$tree_id" '*.c' | for_arch)
		if ((${#files[@]})); then
			cached_verdict "sparse: ${#files[@]} files for $arch" "$(compile_key)" \
				sparse_findings "${files[@]}"
		fi
	done
}

# quietly ARG...: kmake, printing only what went wrong.
quietly() {
	kmake -s "$@" 2>&1 || echo "make failed"
}

no_perf_findings() {
	objdir=$slot/$arch-no-perf
	hold_tree
	lock "$objdir.lock"
	kmake -s allnoconfig
	! grep -x CONFIG_PERF_EVENTS=y "$objdir/.config" || return 0
	rm -f "$objdir/kernel/fork.o"
	quietly kernel/fork.o
}

# x86 cannot turn perf events off.
run_no_perf() {
	select_tree patched
	select_arch arm64
	cached_verdict no-perf "$(compile_key)" no_perf_findings
}

# step_findings COMMIT
step_findings() {
	local name files
	for name in arm64 x86_64; do
		select_arch "$name"
		select_config "lint-$arch"
		mapfile -t files < <({
			touched "$1^" "$1" '*.c'
			[[ -z $(touched "$1^" "$1" '*.h') ]] || echo kernel/events/core.c
		} | for_arch)
		if ((${#files[@]})); then
			(hold_objdir; quietly "${files[@]/%.c/.o}")
		fi
	done
	store_git -C / diff-tree --quiet "$1^" "$1" -- tools ':!tools/testing' || perf_build >/dev/null
	store_git -C / diff-tree --quiet "$1^" "$1" -- "$selftests" || selftests_build >/dev/null
}

run_each_patch() {
	local commit
	select_tree patched
	commit=$(series_commit)
	# A kind that starts with a slash may lack options of the series.
	tree_kind=/partial slot=$cache/build/partial
	for commit in $(store_git rev-list --reverse "$base..$commit"); do
		tree_id=$(store_git rev-parse "$commit^{tree}")
		cached_verdict "each-patch: $(store_git log -1 --format=%s "$commit")" \
			"$tree_id$(digest_files "$root/configs")" step_findings "$commit"
	done
}
