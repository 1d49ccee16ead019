# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Whether the host can pass its PMU through.

# shellcheck source=scripts/lib/constants.sh
. "${BASH_SOURCE[0]%/*}/constants.sh"

host_pmus=$host/sys/bus/event_source/devices

# host_cpu_has FLAG: an x86 feature, as a regular expression.
host_cpu_has() {
	grep -Eq "^flags.*\<($1)\>" "$host/proc/cpuinfo"
}

# cpus_in LIST: print each CPU of a list such as 0-3,8.
cpus_in() {
	local range
	for range in ${1//,/ }; do
		seq "${range%-*}" "${range#*-}"
	done
}

# confined_to_one PMU...: whether this process runs only on the CPUs of one PMU.
confined_to_one() {
	local allowed pmu
	allowed=$(sed -n 's/^Cpus_allowed_list:\s*//p' "$host/proc/self/status")
	for pmu; do
		grep -qvxFf <(cpus_in "$(<"$pmu/cpus")") <(cpus_in "$allowed") || return 0
	done
	return 1
}

# pinning_choices PMU...
pinning_choices() {
	local pmu choices=''
	for pmu; do
		choices+="${choices:+ or }'taskset -c $(<"$pmu/cpus")' (${pmu##*/})"
	done
	echo "$choices"
}

# how_to_load_kvm ARCH
how_to_load_kvm() {
	if [[ -d $host/sys/class/misc/kvm ]]; then
		echo "KVM is loaded, so if this is a container, start it with --device /dev/kvm"
	elif [[ $1 == arm64 ]]; then
		echo "boot it at EL2, with CONFIG_KVM and without kvm-arm.mode=none"
	elif host_cpu_has vmx; then
		echo "run 'sudo modprobe kvm_intel'"
	else
		echo "run 'sudo modprobe kvm_amd'"
	fi
}

how_to_reach_kvm() {
	local group mode user
	read -r group mode < <(stat -Lc '%G %A' "$host/dev/kvm")
	user=$(id -un 2>/dev/null) || user=$EUID
	if [[ $group != root && $group != UNKNOWN && $mode == ????rw* ]]; then
		echo "run 'sudo usermod -aG $group $user' and log in again"
	else
		echo "run 'sudo setfacl -m u:$user:rw /dev/kvm'"
	fi
}

# kvm_obstacle ARCH [ICOUNT]: print, in one line, why the guest cannot have the host's PMU
# and how to fix that; nothing if it can.
kvm_obstacle() {
	local arm_pmus=("$host_pmus"/armv[89]_*)
	if is_foreign "$1"; then
		echo "the host is not $1; KVM needs the host's own architecture as --arch"
	elif [[ -d $host_pmus/cpu_core || -d $host_pmus/cpu_atom ]]; then
		# Before the rest, which is not worth fixing on such a host. KVM also
		# clears enable_pmu there, whatever it was given.
		echo "the host's CPU is hybrid, and there KVM gives guests no PMU, pinned or not;" \
			"use a host with one kind of core, or install the kernel on this one"
	elif [[ $1 == x86_64 ]] && ! host_cpu_has 'vmx|svm'; then
		echo "the host's CPU offers no hardware virtualization; turn on VT-x or SVM" \
			"in its firmware, or nested virtualization if it is a virtual machine"
	elif [[ ! -d $host_pmus/cpu ]] && ((${#arm_pmus[@]} == 0)); then
		echo "the host has no core PMU to pass through; if it is a virtual machine," \
			"give it one, and otherwise see 'dmesg | grep -i pmu'"
	elif [[ ! -e $host/dev/kvm ]]; then
		echo "the host has no /dev/kvm; $(how_to_load_kvm "$1")"
	elif [[ ! -r $host/dev/kvm || ! -w $host/dev/kvm ]]; then
		echo "no access to /dev/kvm; $(how_to_reach_kvm)"
	elif grep -sqx N "$host/sys/module/kvm/parameters/enable_pmu"; then
		echo "KVM's virtual PMU is off; take enable_pmu out of /etc/modprobe.d" \
			"and the kernel's command line, and restart the host"
	elif ((${#arm_pmus[@]} > 1)) && ! confined_to_one "${arm_pmus[@]}"; then
		# KVM takes the PMU of the core on which QEMU happens to start.
		echo "the host's CPU is hybrid, and a guest's counters stop on all but one kind" \
			"of core; run this under $(pinning_choices "${arm_pmus[@]}")"
	elif [[ ${2-} ]]; then
		# Last, since scripts/kunit asks for it because of one of the above.
		echo "instructions are counted exactly only under emulation; for KVM, drop --icount"
	fi
}
