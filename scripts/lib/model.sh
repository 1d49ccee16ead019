# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# QEMU with the PMU models of qemu/. See docs/models.md.

# shellcheck source=scripts/lib/constants.sh
. "${BASH_SOURCE[0]%/*}/constants.sh"

# The firmware is that of the installed QEMU; a prefix that holds it would make QEMU
# look for it beside the program instead.
model_options=(
	--cc=model-cc --cxx=false --target-list=x86_64-softmmu --without-default-features
	--without-default-devices --with-devices-x86_64=model --enable-tcg --disable-docs
	--disable-tools --disable-debug-info --disable-install-blobs --disable-werror
	--disable-qom-cast-debug --with-git-submodules=ignore
	--firmwarepath=/usr/share/qemu:/usr/share/seabios --prefix=/nonexistent
)

# model_cpu NAME: print the value of QEMU's -cpu for --pmu NAME.
model_cpu() {
	# Linux would idle in MWAIT, which does not halt an emulated CPU that has siblings.
	local cpu=max,monitor=off intel=vendor=GenuineIntel,family=6,x-intel-pmu=on
	case $1 in
	icelake | icelake-unmarked | icelake-pebs) cpu+=,$intel,model=106,stepping=6 ;;
	sapphirerapids | sapphirerapids-unmarked | sapphirerapids-pebs)
		cpu+=,$intel,model=143,stepping=8,x-topdown-level2=on
		;;
	zen4 | zen4-ibs) cpu+=,vendor=AuthenticAMD,family=25,model=17,xlevel=0x80000022,x-amd-pmu=on ;;
	*)
		bad_usage "unknown PMU '$1': there are icelake and sapphirerapids, each also with" \
			"-unmarked or -pebs, and zen4, also with -ibs"
		;;
	esac
	[[ $1 == *-unmarked || $1 == zen4* ]] || cpu+=,x-topdown-test=on
	[[ $1 != *-pebs ]] || cpu+=,x-pebs-skid=1000
	[[ $1 != *-ibs ]] || cpu+=,x-idle-ibs=on
	echo "$cpu"
}

# patch_qemu SOURCE FOLDER: apply the patches that FOLDER/series lists.
patch_qemu() {
	local patches=() file
	read_series patches "$2"
	for file in "${patches[@]}"; do
		patch -d "$1" -p1 -sf -F0 -i "$file" || die "conflict: $file does not apply to QEMU"
	done
}

# unpack_qemu FOLDER: Debian's source. Its patches make 7.2 into the stable release.
unpack_qemu() {
	local name file
	for name in "$qemu_tarball $qemu_sha256" "$qemu_debian_tarball $qemu_debian_sha256"; do
		file=$(debian_tarball "$qemu_suite" "$qemu_package" "${name% *}" "${name#* }" \
			"get it from Debian's snapshot archive and put it in $cache/downloads")
		tar --no-same-owner -xf "$file" -C "$1" --transform 's,^qemu-[^/]*,.,S'
	done
	patch_qemu "$1" "$1/debian/patches"
}

fill_model() {
	local src=$cache/build/qemu
	need_tools source build model
	lock "$src.lock"
	rm -rf "$src"
	mkdir -p "$src/build"
	need_space "$src" 500
	unpack_qemu "$src"
	patch_qemu "$src" "$root/qemu"
	cp "$root/qemu/devices.mak" "$src/configs/devices/x86_64-softmmu/model.mak"

	cd "$src/build" || exit
	# CCACHE_DEPEND saves a run of the preprocessor for each file.
	export PATH=$root/qemu/bin:$system_path CCACHE_DIR=$cache/ccache CCACHE_DEPEND=1
	logged "configuring QEMU" ../configure "${model_options[@]}"
	logged "building QEMU with the PMU model" ninja -j "$(nproc)" qemu-system-x86_64
	cp qemu-system-x86_64 "$1"
	rm -rf "$src"
}

model_key() {
	digest "$qemu_sha256" "$qemu_debian_sha256" "${model_options[@]}" "$(digest_files "$root/qemu")"
}

# Print where the program is, or will be once model_build has run.
model_program() {
	echo "$cache/products/qemu-$(model_key)/qemu-system-x86_64"
}

# Print a folder with the program "qemu-system-x86_64".
model_build() {
	product qemu "$(model_key)" fill_model
}
