# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# All that building for and running a guest needs. Other scripts may call:
#
#   find_tree SOURCE                print the TREE that the others take
#   tree_files TREE DIR PATH...     copy part of the source into DIR
#   cross ARCH TOOL ARG...          run gcc, nm or the like for the guest
#   guest_cc TREE ARCH ARG...       gcc for the guest, with the tree's uapi headers
#   kernel_build TREE ARCH CONFIG   print a folder with the kernel
#   perf_build TREE ARCH            print a folder with perf
#   selftests_build TREE ARCH       print a folder with the perf_events selftests
#   product NAME KEY FUNCTION       cache anything else by its inputs

# shellcheck source=scripts/lib/kernel.sh
. "${BASH_SOURCE[0]%/*}/kernel.sh"
# shellcheck source=scripts/lib/initramfs.sh
. "$root/scripts/lib/initramfs.sh"
# shellcheck source=scripts/lib/perf.sh
. "$root/scripts/lib/perf.sh"
# shellcheck source=scripts/lib/selftests.sh
. "$root/scripts/lib/selftests.sh"
# shellcheck source=scripts/lib/qemu.sh
. "$root/scripts/lib/qemu.sh"
