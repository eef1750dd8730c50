# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The guest kernels. Each has a directory in $WORK:
#
#   linux/       hard links to the pristine tree, and copies of what differs
#   linux/.obj/  the objects. kbuild uses relative paths for a directory right
#                inside the tree, so a copy of both is still up to date.
#   overlay      the names of the files that differ
#   built        a digest of what the last good build was made from
#
# Files are replaced, never written to, and only if their content differs.

STATIC_CONF=

# set_kernel KIND VARIANT, after set_arch. KIND is "", "-debug", "-rt" or "-distro".
# VARIANT is "", "-stock" (no series), "-off" (the series, with CONFIG_KFI=n) or "-static"
# (with the file $STATIC_CONF built in).
set_kernel() {
	KIND=$1 VARIANT=$2
	if [ "$KIND" = -distro ]; then
		[ "$GUEST" = x86_64 ] || usage_error "there is a --distro kernel only for x86_64"
		need pahole python3
	fi
	need_guest_tools
	find_source
	KERNEL=$WORK/$GUEST$KIND$VARIANT
	OBJ=$KERNEL/linux/.obj
}

# The kernel of set_kernel, in the names of logs
kernel_name() {
	echo "${KERNEL##*/}${LINUX:+-$LINUX}"
}

kmake() {
	KBUILD_BUILD_USER=kfi KBUILD_BUILD_HOST=kfi make -C "$KERNEL/linux" O=.obj \
		ARCH="$GUEST" CROSS_COMPILE="$CROSS" -j"$(nproc)" "$@"
}

required_config() (
	cd "$TOP/configs" || exit
	cat common.config "$GUEST.config"
	[ "$KIND" = -distro ] || cat lean.config
	[ "$KIND" = -rt ] || echo CONFIG_PREEMPT=y
	[ -z "$KIND" ] || cat "${KIND#-}.config"
	[ -n "${VARIANT#-static}" ] || cat kfi.config ${HAS_KSYM:+ksym.config}
	[ "$VARIANT" != -static ] || echo 'CONFIG_KFI_STATIC_CONF="kfistatic.conf"'
)

wanted_config() {
	required_config >"$SCRATCH/required"
	grep -vxF -f "$SCRATCH/required" "$TOP/configs/some.config" | cat - "$SCRATCH/required"
}

# link_pristine DIR: give it an unpatched tree.
link_pristine() {
	cp -al "$PRISTINE" "$1/linux"
	: >"$1/overlay"
}

# Start from another variant of this kernel, if one is built: most objects are the same.
create_tree() {
	local other new=$KERNEL.part others=(-stock -off "")

	rm -rf "$new"
	mkdir -p "$new"
	[ "$VARIANT" != -static ] || others=("")
	for other in "${others[@]/#/$WORK/$GUEST$KIND}"; do
		[ -f "$other/built" ] || continue
		if (
			flock -n 9 && cp "$other/overlay" "$new" && cp -al "$other/linux" "$new" &&
				rm -rf "$new/linux/.obj" && cp -a "$other/linux/.obj" "$new/linux"
		) 9>"$other.lock"; then
			# objtool's build is the exception: it records absolute paths.
			rm -rf "$new/linux/.obj/tools"
			break
		fi
		rm -rf "${new:?}"/*
	done
	[ -d "$new/linux" ] || link_pristine "$new"
	mv "$new" "$KERNEL"
}

replace_file() {
	mkdir -p "${2%/*}"
	cp --remove-destination "$1" "$2"
}

sync_tree() {
	local overlay=$SCRATCH/overlay tree=$KERNEL/linux file from

	rm -rf "$overlay"
	mkdir "$overlay"
	if [ "$VARIANT" != -stock ]; then
		make_overlay "$overlay"
		report_losses
	fi
	[ "$VARIANT" != -static ] || cp "$STATIC_CONF" "$overlay/kfistatic.conf"
	find "$overlay" -type f -printf '%P\n' | sort >"$SCRATCH/names"

	# Until the loop is through, either set of files may differ.
	sort -u -o "$KERNEL/overlay" "$KERNEL/overlay" "$SCRATCH/names"
	while read -r file; do
		from=$overlay/$file
		[ -f "$from" ] || from=$PRISTINE/$file
		if [ ! -f "$from" ]; then
			rm -f "$tree/$file"
		elif ! cmp -s "$from" "$tree/$file"; then
			replace_file "$from" "$tree/$file"
		fi
	done <"$KERNEL/overlay"
	cp "$SCRATCH/names" "$KERNEL/overlay"
}

build_inputs() {
	wanted_config
	"${CROSS}gcc" --version
	sed '/^Documentation\//d; /^tools\//d' "$KERNEL/overlay" |
		(cd "$KERNEL/linux" && xargs -r sha256sum)
}

configure_and_build() {
	local dropped

	mkdir -p "$OBJ"
	wanted_config >"$OBJ/wanted.config"
	kmake KCONFIG_ALLCONFIG=wanted.config allnoconfig
	if dropped=$(required_config | grep '^CONFIG_' | grep -vxF -f "$OBJ/.config"); then
		echo "Kconfig refused: $dropped"
		return 1
	fi
	kmake "${IMAGE##*/}" modules
}

# Bring the kernel of set_kernel up to date. It stays locked; the caller unlocks.
build_kernel() {
	local inputs

	lock "$KERNEL"
	[ -d "$KERNEL" ] || create_tree
	sync_tree
	inputs=$(build_inputs | digest)
	[ "$(cat "$KERNEL/built" 2>/dev/null)" != "$inputs" ] || return 0

	rm -f "$KERNEL/built"
	[ -d "$OBJ" ] || say "the first build of a kernel takes 15 to 25 minutes of CPU time"
	step "building Linux $(version_of "$PRISTINE") for ${KERNEL##*/}" "$(kernel_name)" configure_and_build
	echo "$inputs" >"$KERNEL/built"
}
