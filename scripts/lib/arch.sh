# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2034
# What differs between the guest architectures.

# select_arch x86_64|arm64. "cross" is empty for the host's own architecture, and
# "arch_tools" has the groups of configs/tools that building for it needs.
select_arch() {
	arch=$1
	case $arch in
	x86_64) machine=x86_64 debian_arch=amd64 image=arch/x86/boot/bzImage ;;
	arm64) machine=aarch64 debian_arch=arm64 image=arch/arm64/boot/Image ;;
	*) bad_usage "unknown architecture '$arch': there are x86_64 and arm64" ;;
	esac
	triple=$machine-linux-gnu
	cross=
	arch_tools=(build)
	if [[ $machine != "$(uname -m)" ]]; then
		cross=$triple-
		arch_tools+=("cross-$arch")
	fi
}

# Print what tells this compiler from another.
compiler_id() {
	need_tools "${arch_tools[@]}"
	"${cross}gcc" --version
}
