# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the benchmarks share. Each defines compare, which measures on $GUEST, and
# report, which prints the figures and fails if a target is missed.

# What is measured: instructions, or time
UNIT=instructions

# Options of scripts/vm for every guest
GUEST_OPTIONS=()

# measure WHAT [VM OPTION...]: run the benchmark's guest script.
measure() {
	local options=("${GUEST_OPTIONS[@]}" "${@:2}")

	[ "$UNIT" = time ] || options+=(--icount)
	"$TOP/scripts/vm" --arch "$GUEST" --cpus 1 --share "$SCRATCH" --timeout 1800 \
		"${options[@]}" -- /mnt/measure "$1" || die "measuring failed"
}

# pack_benchmark GUEST_SCRIPT DIR, after set_arch
pack_benchmark() {
	local program

	need_guest_tools
	mkdir -p "$2"
	for program in workload poke; do
		"${CROSS}gcc" -O2 -D_GNU_SOURCE -static -o "$2/$program" "$TOP/scripts/guest/$program.c"
	done
	cp "$TOP/scripts/guest/$1" "$2/measure"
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
		pack_benchmark "$script" "$SCRATCH"
		compare
		report || status=1
	done
	return $status
}
