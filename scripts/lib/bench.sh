# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the benchmarks share. Each defines compare, which measures on $GUEST, and
# report, which prints the figures and fails if a target is missed.

# measure WHAT [VM OPTION...]: run the benchmark's guest script, counting instructions.
measure() {
	"$TOP/scripts/vm" --arch "$GUEST" --icount --cpus 1 --share "$SCRATCH" --timeout 900 \
		"${@:2}" -- /mnt/measure "$1" || die "measuring $1 failed"
}

# run_benchmark GUEST_SCRIPT [ARCH...]
run_benchmark() {
	local script=$1 arch status=0
	shift

	case ${1:-} in
	-h | --help)
		show_help
		return
		;;
	esac

	for arch in "${@:-x86_64}"; do
		set_arch "$arch"
		need_guest_tools
		"${CROSS}gcc" -O2 -static -o "$SCRATCH/workload" "$TOP/scripts/guest/workload.c"
		cp "$TOP/scripts/guest/$script" "$SCRATCH/measure"
		compare
		report || status=1
	done
	return $status
}
