# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The virtual machine, and what its kernel log must not say.

# shellcheck source=scripts/lib/kvm.sh
. "${BASH_SOURCE[0]%/*}/kvm.sh"
# shellcheck source=scripts/lib/model.sh
. "$root/scripts/lib/model.sh"

# choose_machine GUEST: add to that array of options.sh its "emulator", "machine_args" and
# "kernel_args". No word of the last two has a space in it.
choose_machine() {
	local -n vm=$1
	local arch=${vm[arch]} obstacle cpu=max accel=tcg
	case ${vm[accel]} in
	auto | kvm) obstacle=$(kvm_obstacle "$arch" "${vm[icount]}") ;;
	tcg) obstacle="--accel tcg was given" ;;
	*) bad_usage "unknown accelerator '${vm[accel]}': there are auto, kvm and tcg" ;;
	esac
	vm['emulator']=qemu-system-$(machine_name "$arch")
	if [[ ${vm[pmu]} ]]; then
		cpu=$(model_cpu "${vm[pmu]}")
		[[ $arch == x86_64 ]] || bad_usage "--pmu models an x86 PMU, and needs --arch x86_64"
		[[ ${vm[accel]} != kvm ]] || bad_usage "--pmu needs emulation, and does not go with --accel kvm"
		vm['emulator']=$(model_program)
		obstacle="the PMU is a model of ${vm[pmu]}"
	fi

	if [[ -z $obstacle ]]; then
		say "using KVM with the host's PMU: the host has hardware virtualization and a core PMU"
		accel=kvm cpu=host,pmu=on
	elif [[ ${vm[accel]} == kvm ]]; then
		die "cannot use KVM: $obstacle"
	else
		say "using emulation: $obstacle"
		# With a thread for each CPU, QEMU may run stale code after the kernel has
		# patched a static key. Then x86 oopses, and arm64 misses a tracepoint.
		[[ ${vm[parallel]} ]] || accel+=,thread=single
	fi

	vm['machine_args']="-accel $accel -cpu $cpu"
	vm['kernel_args']="panic=-1 oops=panic"
	case $arch in
	arm64) vm['machine_args']+=" -machine virt,gic-version=max" ;;
	# The kernel has no ACPI to find the PM timer, and without that timer a busy
	# host leaves it no clock finer than the tick.
	x86_64) vm['kernel_args']+=" pmtmr=0x608 no_timer_check tsc=reliable" ;;
	esac
	# An emulated TSC is then the host's, which a guest on a busy host can take for
	# many times slower than it is. BogoMIPS are twice its MHz.
	if [[ $arch == x86_64 && $obstacle && -z ${vm[icount]} ]] && ! is_foreign "$arch"; then
		vm['kernel_args']+=$(awk '/^bogomips/ { printf " tsc_early_khz=%d", $3 * 500; exit }' /proc/cpuinfo)
	fi
	[[ -z ${vm[icount]} ]] || vm['machine_args']+=" -icount shift=0,sleep=off"
	# Without ACPI, the firmware tells the kernel of one CPU in each socket.
	vm['machine_args']+=" -smp ${vm[smp]},sockets=${vm[smp]}"
}

# need_emulator ARCH PMU: have the program that choose_machine chose.
need_emulator() {
	need_tools "qemu-$1"
	[[ -z $2 ]] || model_build >/dev/null
}

# guest_command GUEST shell|command: print, a word to a line, a command that boots the
# files "kernel" and "initramfs", and writes "log", "status" and, without a shell,
# "stdout" and "stderr".
guest_command() {
	local -n chosen=$1
	local console=ttyS0 bus=pci ports=(status) port
	[[ ${chosen[arch]} != arm64 ]] || console=ttyAMA0 bus=device
	printf '%s\n' "${chosen[emulator]}" "${chosen[machine_args]// /$'\n'}" -m 1024 \
		-nodefaults -no-user-config -display none -nic none -no-reboot \
		-kernel kernel -initrd initramfs -serial file:log \
		-append "console=$console ${chosen[kernel_args]} kunit.autorun=0" \
		-device "virtio-serial-$bus"
	if [[ $2 == shell ]]; then
		printf '%s\n' -chardev stdio,id=shell,signal=off -device virtconsole,chardev=shell,name=shell
	else
		ports+=(stdout stderr)
	fi
	for port in "${ports[@]}"; do
		printf '%s\n' -chardev "file,id=$port,path=$port,append=on" \
			-device "virtserialport,chardev=$port,name=$port"
	done
}

# kernel_complaint LOG: print the first oops, warning or sanitizer report.
kernel_complaint() {
	local starts='WARNING:|BUG:|kernel BUG|Oops|Internal error:|Kernel panic|UBSAN:'
	starts+='|-+\[ cut here|INFO: task .* blocked|rcu: INFO:|watchdog: BUG:'
	starts+='|kmemleak: [0-9]+ new suspected|unchecked MSR access error'
	grep -aE -m1 "^(\[[^]]*\] *)*($starts)" "$1" | tr -d '\r' || true
}
