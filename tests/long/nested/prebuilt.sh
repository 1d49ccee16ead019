# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# The emulated host has no compiler and no kernel source. In its copy of the
# repository, these replace the functions that fetch and build, and hand out what
# the real ones made outside. All else runs unchanged.

need_tools() { :; }
find_tree() { echo "$1:"; }
tree_files() { cp -R /host/built/linux "$2"; }
kernel_build() { echo /host/built/kernel; }
rootfs_build() { echo /host/built/rootfs; }
selftests_build() { echo /host/built/selftests; }
series_selftests() { ls "$1"; }
# The root file system has all that the selftests need.
copy_libraries() { mkdir -p "$3/lib"; }
