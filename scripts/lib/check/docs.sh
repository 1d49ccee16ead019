# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The kernel's documentation, and the copies of its uapi headers.

# shellcheck source=scripts/lib/constants.sh
. "${BASH_SOURCE[0]%/*}/../constants.sh"

run_uapi() {
	local tree header
	tree=$(find_tree patched)
	for header in $(touched "$tree" include/uapi); do
		verdict "uapi: tools/ has the same $header" \
			"$(store_git diff "${tree##*:}:$header" "${tree##*:}:tools/$header" 2>&1)"
	done
}

# kernel_doc_warnings TREE FILE...: four structures of the base have a kernel-doc heading,
# but describe next to none of their members.
kernel_doc_warnings() (
	local dir
	dir=$(mktemp -d "$tmp/kernel-doc.XXXXXX")
	tree_files "$1" "$dir" tools/docs/kernel-doc tools/lib/python "${@:2}"
	cd "$dir" || exit
	PATH=$system_path python3 -B tools/docs/kernel-doc -none -Wall "${@:2}" 2>&1 |
		sed -E "/not described in '(pmu|hw_perf_event|perf_event|perf_event_context)'/d" | sort -u ||
		echo "error: kernel-doc failed"
)

run_kernel_doc() {
	local base tree files
	base=$(base_commit)
	tree=$(find_tree patched)
	mapfile -t files < <(touched "$tree" '*.[ch]')
	((${#files[@]} == 0)) || cached_verdict "kernel-doc: ${#files[@]} files" \
		"$base$(tree_digest "$tree" '' "${files[@]}")" \
		added_findings "$base" "$tree" "${files[*]}" kernel_doc_warnings
}

# sphinx_findings TREE PAGE...: build the PAGEs alone, with the kernel's own configuration.
sphinx_findings() (
	local tree=$1 files page name
	shift
	# kprobetrace.rst refers to a label there.
	set -- "$@" Documentation/trace/fprobetrace.rst
	mapfile -t files < <(touched "$tree" '*.[ch]')
	tree_files "$tree" "$tmp/sphinx" Makefile MAINTAINERS tools/lib/python tools/net/ynl/pyynl \
		Documentation/{conf.py,sphinx,sphinx-static,images} "${files[@]}" "$@"
	cd "$tmp/sphinx/Documentation" || exit
	find sphinx -name '*.rst' -delete
	# The kernel's markup looks up there what may be the name of a sysfs file.
	mkdir -p ABI
	printf 'Pages\n=====\n\n.. toctree::\n\n' >index.rst
	printf '   %s\n' "${@#Documentation/}" >>index.rst
	# The pages have no figures, and so no use for the programs that draw them.
	srctree=$tmp/sphinx PATH=$system_path python3 -B -m sphinx -q -b html . output 2>&1 |
		sed -E '/^Using .* theme$|^WARNING: [a-z-]+\(1\).* not found/d' || echo "sphinx failed"
	for page; do
		name=${page##*/}
		store_git cat-file blob "${tree##*:}:${page%/*}/index.rst" | grep -x " *${name%.rst}" >/dev/null ||
			echo "$page is not in its folder's index.rst"
	done
)

run_sphinx() {
	local base tree pages files
	need_tools docs
	base=$(base_commit)
	tree=$(find_tree patched)
	mapfile -t pages < <(changed_files "$base" "$tree" 'Documentation/*.rst' ':!*/index.rst')
	mapfile -t files < <(touched "$tree")
	((${#pages[@]} == 0)) || cached_verdict "sphinx: ${#pages[@]} pages" \
		"$base$(tree_digest "$tree" '' "${files[@]}")" sphinx_findings "$tree" "${pages[@]}"
}
