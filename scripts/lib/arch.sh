# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What differs between the guest architectures. An ARCH is x86_64 or arm64.

need_arch() {
	[[ $1 == x86_64 || $1 == arm64 ]] ||
		bad_usage "unknown architecture '$1': there are x86_64 and arm64"
}

host_arch() {
	uname -m | sed s/aarch64/arm64/
}

# machine_name ARCH: as uname, gcc and QEMU have it.
machine_name() {
	echo "${1/arm64/aarch64}"
}

triple() {
	echo "$(machine_name "$1")-linux-gnu"
}

debian_arch() {
	echo "${1/x86_64/amd64}"
}

kernel_image() {
	case $1 in
	x86_64) echo arch/x86/boot/bzImage ;;
	arm64) echo arch/arm64/boot/Image ;;
	esac
}

is_foreign() {
	[[ $1 != "$(host_arch)" ]]
}

cross_prefix() {
	! is_foreign "$1" || echo "$(triple "$1")-"
}

# cross ARCH TOOL ARG...: run gcc, nm or the like for ARCH.
cross() {
	"$(cross_prefix "$1")$2" "${@:3}"
}

# compiler_tools ARCH: the groups of configs/tools that building for ARCH needs, as one word.
compiler_tools() {
	if is_foreign "$1"; then
		echo "build cross-$1"
	else
		echo build
	fi
}

# compiler_id ARCH: print what tells this compiler from another.
compiler_id() {
	need_tools "$(compiler_tools "$1")"
	cross "$1" gcc --version
}
