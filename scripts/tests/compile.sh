# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For the tests that compile what the series touches, and no more of the kernel

# new_tree ARCH: an unpatched one, of hard links. patch replaces a file that it changes.
new_tree() {
	set_arch "$1"
	set_kernel "" ""
	KERNEL=$WORK/builds
	OBJ=$KERNEL/linux/.obj
	lock "$KERNEL"
	rm -rf "$KERNEL"
	mkdir -p "$KERNEL"
	link_pristine "$KERNEL"
	mkdir "$OBJ"
	MAKE_ARGS=(KCFLAGS=-Werror)
}

# configure OPTION...: the guest's config, with these options off, or on if they end in =y
configure() {
	local option

	wanted_config >"$OBJ/wanted.config"
	for option; do
		sed -i "/^CONFIG_${option%=y}=/d" "$OBJ/wanted.config"
		[[ $option == *=y ]] && echo "CONFIG_$option" || echo "# CONFIG_$option is not set"
	done >options
	cat options >>"$OBJ/wanted.config"
	kmake -s "${MAKE_ARGS[@]}" KCONFIG_ALLCONFIG=wanted.config allnoconfig 2>err || die "$(cat err)"

	for option; do
		expect "$option" "$(grep -c "^CONFIG_${option%=y}=" "$OBJ/.config")" \
			"$([[ $option == *=y ]] && echo 1 || echo 0)"
	done
}

# The objects that this config has of the files of Linux that come on standard input
objects_of() {
	local file

	grep -E "^(fs|init|kernel|mm|arch/${GUEST%_64})/.*\.[cS]$" | while read -r file; do
		case ${file##*/} in
		fgraph.c | trace_functions_graph.c) has FUNCTION_GRAPH_TRACER ;;
		*ftrace*) has FUNCTION_TRACER ;;
		kprobes.c) has KPROBES ;;
		callthunks.c) has CALL_THUNKS ;;
		cpu.c) has PM_SLEEP ;;
		sched_clock.c) has GENERIC_SCHED_CLOCK ;;
		tree.c) has TREE_RCU ;;
		rtmutex.c) file=${file%.c}_api.c && has RT_MUTEXES ;; # only ever included
		hw_breakpoint.c) has HAVE_HW_BREAKPOINT ;;
		esac && echo "${file%.?}.o"
	done || true
}

has() {
	grep -qx "CONFIG_$1=y" "$OBJ/.config"
}

# compile [FILE...]: our objects, and those of these files of Linux, or of all that the series
# changes. Nothing is linked, so their symbols are listed in ./defined and ./undefined.
compile() {
	local objects

	mapfile -t objects < <(if (($#)); then printf '%s\n' "$@"; else fitted_files; fi | objects_of)
	! has KFI || objects+=(kernel/trace/kfi/)
	kmake -s "${MAKE_ARGS[@]}" "${objects[@]}"

	objects=("${objects[@]/%\//\/built-in.a}")
	[ ! -f "$OBJ/kernel/trace/kfi/modules.order" ] ||
		mapfile -t -O ${#objects[@]} objects <"$OBJ/kernel/trace/kfi/modules.order"
	(cd "$OBJ" && "${CROSS}nm" -g "${objects[@]}") >symbols
	awk 'NF == 3 { print $3 }' symbols | sort -u >defined
	awk '$1 == "U" { print $2 }' symbols | sort -u | comm -23 - defined >undefined
	expect "what is undefined" "$(grep -E '(^|_)(kfi|ksym|kptrace)_' undefined)" ""
}
