# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2034
# The kernel's documentation, and the copies of its uapi headers.

run_uapi() {
	local header
	select_tree patched
	for header in $(touched include/uapi); do
		verdict "uapi: tools/ has the same $header" \
			"$(store_git diff "$tree_id:$header" "$tree_id:tools/$header" 2>&1)"
	done
}

# kernel_doc_warnings FILE...: three structures of the base have a kernel-doc heading,
# but describe next to none of their members.
kernel_doc_warnings() (
	dir=$(mktemp -d "$tmp/kernel-doc.XXXXXX")
	tree_files "$dir" tools/docs/kernel-doc tools/lib/python "$@"
	cd "$dir" || exit
	PATH=$system_path python3 -B tools/docs/kernel-doc -none -Wall "$@" 2>&1 |
		sed -E "/not described in '(pmu|perf_event|perf_event_context)'/d" | sort -u ||
		echo "error: kernel-doc failed"
)

run_kernel_doc() {
	local files
	select_tree patched
	mapfile -t files < <(touched '*.[ch]')
	((${#files[@]} == 0)) || cached_verdict "kernel-doc: ${#files[@]} files" \
		"$base$(tree_digest '' "${files[@]}")" added_findings "$base" kernel_doc_warnings "${files[@]}"
}

# sphinx_findings PAGE...: build the PAGEs alone, with the kernel's own configuration.
sphinx_findings() (
	mapfile -t files < <(touched '*.[ch]')
	tree_files "$tmp/sphinx" Makefile MAINTAINERS tools/lib/python tools/net/ynl/pyynl \
		Documentation/{conf.py,sphinx,sphinx-static,images} "${files[@]}" "$@"
	cd "$tmp/sphinx/Documentation" || exit
	find sphinx -name '*.rst' -delete
	printf 'Pages\n=====\n\n.. toctree::\n\n' >index.rst
	printf '   %s\n' "${@#Documentation/}" >>index.rst
	# The pages have no figures, and so no use for the programs that draw them.
	srctree=$tmp/sphinx PATH=$system_path python3 -B -m sphinx -q -b html . output 2>&1 |
		sed -E '/^Using .* theme$|^WARNING: [a-z-]+\(1\).* not found/d' || echo "sphinx failed"
	for page; do
		name=${page##*/}
		store_git cat-file blob "$tree_id:${page%/*}/index.rst" | grep -x " *${name%.rst}" >/dev/null ||
			echo "$page is not in its folder's index.rst"
	done
)

run_sphinx() {
	local pages files
	need_tools docs
	select_tree patched
	mapfile -t pages < <(changed_since "$base" 'Documentation/*.rst' ':!*/index.rst')
	mapfile -t files < <(touched)
	((${#pages[@]} == 0)) || cached_verdict "sphinx: ${#pages[@]} pages" \
		"$base$(tree_digest '' "${files[@]}")" sphinx_findings "${pages[@]}"
}
