# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# All that building for and running a guest needs. After select_arch and
# select_tree, other scripts may call:
#
#   tree_files DIR PATH...  copy part of the source into DIR
#   hold_tree               keep the whole source in $slot/linux
#   headers_build           print a folder with the uapi headers in include/
#   guest_cc ARG...         gcc for the guest, with those headers
#   kernel_build            print a folder with the kernel
#   perf_build              print a folder with perf
#   selftests_build         print a folder with the perf_events selftests
#   product NAME KEY FUNC   cache anything else by its inputs

# shellcheck source=scripts/lib/kernel.sh
. "$root/scripts/lib/kernel.sh"
# shellcheck source=scripts/lib/initramfs.sh
. "$root/scripts/lib/initramfs.sh"
# shellcheck source=scripts/lib/perf.sh
. "$root/scripts/lib/perf.sh"
# shellcheck source=scripts/lib/selftests.sh
. "$root/scripts/lib/selftests.sh"
# shellcheck source=scripts/lib/qemu.sh
. "$root/scripts/lib/qemu.sh"
