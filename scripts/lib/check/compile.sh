# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the checks that compile share. A VARIANT is the name of a build folder, and stands
# for an edit of its settings and for arguments of make.

# shellcheck source=scripts/lib/constants.sh
. "${BASH_SOURCE[0]%/*}/../constants.sh"
# shellcheck source=scripts/lib/perf.sh
. "${BASH_SOURCE[0]%/*}/../perf.sh"
# shellcheck source=scripts/lib/selftests.sh
. "${BASH_SOURCE[0]%/*}/../selftests.sh"

# for_arch ARCH: keep those of the files on standard input that are compiled for ARCH.
for_arch() {
	awk -v arch="$1" '/^arch\/arm64\/|^drivers\/perf\/|pmuv3/ == (arch == "arm64")'
}

# compile_key TREE ARCH: what the findings of a check that compiles the kernel depend on.
compile_key() {
	digest "$(base_commit)" "$(kernel_key "$1" "$2" "lint-$2")" "$(digest_files "${BASH_SOURCE[0]}")"
}

# Print the series as a TREE with a slot of its own, so that the slow checks hold up no
# guest's build.
slow_tree() {
	local commit
	commit=$(series_commit)
	tree_of_commit checks "$commit"
}

# variant_settings TREE ARCH VARIANT
variant_settings() {
	wanted_config "$1" "$2" "lint-$2" | case $3 in
	i386) sed '/^CONFIG_64BIT=/d' ;;
	no-perf) sed /PERF/d ;;
	no-toggle) sed /TOGGLE/d ;;
	callers) cat - <(config_lines callers) ;;
	*) cat ;;
	esac
}

# variant_argument VARIANT: print make's, if any. The kernel needs clang 17 or later, which
# Debian 12's "clang" is not.
variant_argument() {
	case $1 in
	clang) echo 'CC=ccache clang-19' ;;
	i386) echo ARCH=i386 ;;
	esac
}

# hold_variant TREE ARCH VARIANT: as hold_configured, but the tree may lack options.
hold_variant() {
	local argument
	argument=$(variant_argument "$3")
	configure "$@" "$(variant_settings "$@")" ${argument:+"$argument"}
}

# complaints VARIANT kmake|slot_make ARG...: print only the warnings and errors.
complaints() {
	local log argument
	log=$(mktemp "$tmp/make.XXXXXX")
	argument=$(variant_argument "$1")
	"${@:2}" -s -k ${argument:+"$argument"} &>"$log" || echo "error: make failed: $(tail -n 5 "$log")"
	# perf's build remarks on each header of tools/ that lags behind the kernel's.
	sed -En -e 's,^[^ :]*/linux/(include|arch|kernel|drivers|samples|tools)/,\1/,' \
		-e '/Kernel ABI header/d; /(warning|error):/Ip' "$log" | sort -u
}

# kernel_warnings TREE ARCH VARIANT FILE...: compile them with W=1, which also runs kernel-doc.
kernel_warnings() (
	local objects=("${@:4}")
	objects=("${objects[@]/%.c/.o}")
	hold_variant "${@:1:3}"
	env -C "$(build_folder "${@:1:3}")" rm -f "${objects[@]}"
	complaints "$3" kmake "${@:1:3}" W=1 "${objects[@]}"
)

# selftest_warnings TREE VARIANT FILE...: build the programs of those FILEs, or all if one
# is no program. They are built for the host, which has their libraries.
selftest_warnings() (
	local arch headers out file goals=()
	arch=$(host_arch)
	headers=$(headers_build "$1" "$arch")
	out=$(mktemp -d "$tmp/selftests.XXXXXX")
	for file in "${@:3}"; do
		case $file in
		*.c) goals+=("$out/$(basename "$file" .c)") ;;
		*) goals+=(all) ;;
		esac
	done
	hold_tree "$1"
	complaints "$2" slot_make "$1" "$arch" "$selftests" OUTPUT="$out" \
		KHDR_INCLUDES="-isystem $headers/include" "${goals[@]}"
	rm -rf "$out"
)

# perf_warnings TREE VARIANT FILE...: link perf, compiling anew all that depends on the FILEs.
perf_warnings() (
	local arch out
	arch=$(host_arch)
	out=$(build_folder "$1" "$arch" "perf-$2")
	need_tools perf
	hold_folder "$1" "$arch" "perf-$2"
	env -C "$(slot_of "$1")/linux" touch -c "${@:3}"
	complaints "$2" slot_make "$1" "$arch" tools/perf -f Makefile.perf O="$out" "${perf_options[@]}" \
		NO_JEVENTS=1 CXX="ccache g++" PKG_CONFIG=pkg-config EXTRA_CFLAGS=-g0 "$out/perf"
)

# program_warnings NAME BEFORE TREE VARIANT: a verdict each on the selftests and on perf,
# if they differ from those of the commit BEFORE.
program_warnings() {
	local arch files key
	arch=$(host_arch)
	key=$(base_commit)$(digest_files "${BASH_SOURCE[0]}")$4
	# Only the programs that come with a new header can include it.
	files=$({
		changed_files "$2" "$3" "$selftests/*.c" "$selftests/Makefile"
		store_git -C / diff-tree -r --name-only --diff-filter=M "$2" "${3##*:}" -- "$selftests/*.h"
	} | xargs)
	[[ -z $files ]] || cached_verdict "$1: the selftests" \
		"$key$(compiler_id "$arch")$(tree_digest "$3" '' "$selftests" include/uapi tools/include)$files" \
		added_findings "$2" "$3" "$files" selftest_warnings "$4"
	files=$(changed_files "$2" "$3" tools ':!tools/testing' | xargs)
	[[ -z $files ]] || cached_verdict "$1: perf" "$key$(perf_key "$3" "$arch")$files" \
		added_findings "$2" "$3" "$files" perf_warnings "$4"
}
