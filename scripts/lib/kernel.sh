# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Kernel builds. A CONFIG names configs/CONFIG.config, or is "default" for no fragment.

# shellcheck source=scripts/lib/tree.sh
. "${BASH_SOURCE[0]%/*}/tree.sh"
# shellcheck source=scripts/lib/arch.sh
. "${BASH_SOURCE[0]%/*}/arch.sh"

need_config() {
	[[ $1 == default || ($1 != */* && -f $root/configs/$1.config) ]] ||
		bad_usage "unknown configuration '$1': there is no configs/$1.config"
}

# config_lines NAME...: the settings of configs/NAME.config.
config_lines() {
	local name
	for name; do
		tr -d '\r' <"$root/configs/$name.config" | sed -En '/^(CONFIG_|# CONFIG_.* is not set$)/p'
	done
}

# fragment ARCH NAME: the same, and those of configs/NAME-ARCH.config if there is one.
fragment() {
	config_lines "$2"
	[[ ! -f $root/configs/$2-$1.config ]] || config_lines "$2-$1"
}

# wanted_config TREE ARCH CONFIG: the settings. Of two for one option, the later stands.
wanted_config() {
	{
		config_lines common "$2"
		[[ $1 == unpatched:* ]] || fragment "$2" series
		[[ $3 == default ]] || fragment "$2" "$3"
	} | tac | awk -F '[ =]' '!seen[$1 == "#" ? $2 : $1]++' | tac
}

# build_folder TREE ARCH NAME
build_folder() {
	echo "$(slot_of "$1")/$2-$3"
}

# slot_make TREE ARCH SUBFOLDER ARG...: make, with one compiler cache for all slots. Without
# CCACHE_DEPEND it preprocesses each new file twice, which costs a third more.
slot_make() {
	local slot prefix
	slot=$(slot_of "$1") prefix=$(cross_prefix "$2")
	CCACHE_DIR=$cache/ccache CCACHE_BASEDIR=$slot CCACHE_NOHASHDIR=1 CCACHE_DEPEND=1 \
		make -j"$(nproc)" ARCH="$2" CROSS_COMPILE="$prefix" \
		CC="ccache ${prefix}gcc" HOSTCC="ccache gcc" -C "$slot/linux/$3" "${@:4}"
}

# kmake TREE ARCH NAME ARG...: the kernel's make, in the build folder NAME.
kmake() {
	KBUILD_BUILD_TIMESTAMP=@0 KBUILD_BUILD_VERSION=1 \
		slot_make "$1" "$2" . O="$(build_folder "${@:1:3}")" LOCALVERSION= "${@:4}"
}

# hold_folder TREE ARCH NAME: have the source and that build folder until this (sub)shell ends.
hold_folder() {
	local dir
	dir=$(build_folder "$@")
	hold_tree "$1"
	lock "$dir.lock"
	mkdir -p "$dir"
	need_space "$dir" 500
}

# configure TREE ARCH NAME SETTINGS [MAKE-ARG...]: hold the build folder, and configure it.
configure() {
	local file
	file=$(build_folder "${@:1:3}")/want.config
	hold_folder "${@:1:3}"
	printf '%s\n' "$4" >"$file"
	[[ $4 != *CONFIG_DEBUG_INFO_BTF=y* ]] || need_tools btf
	logged "configuring the ${1%:*} kernel ($2, $3)" \
		kmake "${@:1:3}" "${@:5}" KCONFIG_ALLCONFIG="$file" allnoconfig
}

# verify_config TREE ARCH CONFIG: fail if kbuild dropped a wanted option. A topic or a
# user's tree may lack the series' own.
verify_config() {
	local dir line unset=()
	dir=$(build_folder "$@")
	while read -r line; do
		if [[ $1 == patched:* ]] || ! grep -qxF "$line" <(fragment "$2" series); then
			unset+=("$line")
		elif [[ $1 == /* ]]; then
			say "this tree has no $line"
		fi
	done < <(grep '^CONFIG_' "$dir/want.config" | grep -v '=n$' | grep -vxFf "$dir/.config")
	((${#unset[@]} == 0)) ||
		die "wanted but not set, for lack of the option or of what it depends on: ${unset[*]}"
}

# hold_configured TREE ARCH CONFIG
hold_configured() {
	configure "$@" "$(wanted_config "$@")"
	verify_config "$@"
}

# make_kernel TREE ARCH CONFIG
make_kernel() {
	hold_configured "$@"
	logged "building the ${1%:*} kernel ($2, $3)" \
		kmake "$@" "$(basename "$(kernel_image "$2")")" modules
}

# fill_kernel FOLDER TREE ARCH CONFIG
fill_kernel() {
	local dir module
	dir=$(build_folder "${@:2}")
	make_kernel "${@:2}"
	cp "$dir/$(kernel_image "$3")" "$1/kernel"
	cp "$dir/.config" "$1/config"
	mkdir "$1/modules"
	while read -r module; do
		cp "$dir/${module%.o}.ko" "$1/modules"
	done <"$dir/modules.order"
}

# kernel_key TREE ARCH CONFIG
kernel_key() {
	local compiler
	compiler=$(compiler_id "$2")
	digest "$compiler" "$(wanted_config "$@")" "$(digest_files "${BASH_SOURCE[0]}")" \
		"$(tree_digest "$1" 'Documentation|MAINTAINERS|tools/(perf|testing)' . tools/)"
}

# kernel_build TREE ARCH CONFIG: print a folder with "kernel", "config" and "modules/".
kernel_build() {
	local key
	key=$(kernel_key "$@")
	product "kernel-$2" "$key" fill_kernel "$@"
}

# fill_module FOLDER TREE ARCH CONFIG SOURCE
fill_module() {
	local copy modules
	copy=$(mktemp -d "$tmp/module.XXXXXX")
	cp -RL "$5/." "$copy"
	make_kernel "${@:2:3}"
	# Objects from a build against another kernel may lie in the user's folder.
	kmake "${@:2:3}" -s M="$copy" clean
	logged "building the module in $5" kmake "${@:2:3}" M="$copy" modules
	mapfile -t modules < <(find "$copy" -name '*.ko')
	((${#modules[@]})) || die "$5 builds no module: its Kbuild or Makefile needs an obj-m line"
	cp "${modules[@]}" "$1"
}

# module_build TREE ARCH CONFIG SOURCE: print a folder with the .ko files that SOURCE builds.
module_build() {
	local key
	key=$(kernel_key "${@:1:3}")
	product module "$key-$(digest_files "$4")" fill_module "$@"
}

# fill_headers FOLDER TREE ARCH
fill_headers() {
	hold_folder "$2" "$3" headers
	logged "installing the ${2%:*} uapi headers ($3)" \
		kmake "$2" "$3" headers INSTALL_HDR_PATH="$1" headers_install
}

# headers_build TREE ARCH: print a folder whose "include/" has the installed uapi headers.
headers_build() {
	need_tools "$(compiler_tools "$2")"
	product "headers-$2" "$(tree_digest "$1" '' arch include/uapi scripts)" fill_headers "$@"
}
