# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Whether the host can pass its PMU through.

# Print why the guest cannot have the host's PMU; nothing if it can.
kvm_obstacle() {
	local pmus=("$host"/sys/bus/event_source/devices/{cpu,cpu_core,armv[89]_*}/type)
	if [[ $cross ]]; then
		echo "the host is not $arch"
	elif [[ $icount ]]; then
		echo "instructions are counted exactly only under emulation"
	elif [[ $arch == x86_64 ]] && ! grep -Eq '^flags.*\<(vmx|svm)\>' "$host/proc/cpuinfo"; then
		echo "the host's CPU offers no hardware virtualization"
	elif [[ -z $(cat "${pmus[@]}" 2>/dev/null) ]]; then
		echo "the host has no core PMU to pass through"
	elif [[ ! -e $host/dev/kvm ]]; then
		echo "the host has no /dev/kvm"
	elif [[ ! -r $host/dev/kvm || ! -w $host/dev/kvm ]]; then
		echo "no access to /dev/kvm; join the group that owns it"
	elif grep -sqx N "$host/sys/module/kvm/parameters/enable_pmu"; then
		echo "KVM's virtual PMU is off (kvm.enable_pmu=N)"
	fi
}
