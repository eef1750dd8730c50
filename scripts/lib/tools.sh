# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Building tools/: for this machine, for another, and for the guests.

TOOLS=tools/tracing/kfi
TOOL_NEEDS=(make pkg-config=pkgconf)
TOOL_LIBRARIES=(libtracefs.pc=libtracefs-dev libtraceevent.pc=libtraceevent-dev
	libtracecmd.pc=libtracecmd-dev libelf.pc=libelf-dev libdw.pc=libdw-dev libbpf.pc=libbpf-dev
	json-c.pc=libjson-c-dev)

# What the KernelShark plugin is built with. Its Qt must be that of libkshark.
need_plugin_libraries() {
	local gui

	need g++ readelf=binutils "${TOOL_NEEDS[@]}" "${TOOL_LIBRARIES[@]}" \
		libkshark.pc=libkshark-dev gl.pc=libgl-dev glu.pc=libglu1-mesa-dev
	gui=$(pkg-config --variable=libdir libkshark)/libkshark-gui.so.$(pkg-config --modversion libkshark)
	case $(readelf -d "$gui") in
	*libQt5*) need Qt5Widgets.pc=qtbase5-dev ;;
	*libQt6*) need Qt6Widgets.pc=qt6-base-dev ;;
	esac
}

need_fuzzer() {
	need clang "${TOOL_NEEDS[@]}" "${TOOL_LIBRARIES[@]}"
	compgen -G "$(clang -print-resource-dir)/lib/*/libclang_rt.fuzzer*" >/dev/null ||
		need libclang_rt.fuzzer=libclang-rt-dev
}

# Debian's name for what the compiler of this prefix builds for, if it is one of Debian's
debian_arch_of() {
	case $1 in
	aarch64-linux-gnu-) echo arm64 ;;
	arm-linux-gnueabihf-) echo armhf ;;
	x86_64-linux-gnu-) echo amd64 ;;
	esac
}

build_sysroot() {
	local out=$1.part link

	rm -rf "$out"
	DEB_ARCH=$2 fetch_packages "$out" libc6-dev "${TOOL_LIBRARIES[@]#*=}"
	[ -e "$out/lib" ] || ln -s usr/lib "$out/lib"
	# An absolute link would lead out of it.
	find "$out" -type l -lname '/*' | while read -r link; do
		ln -sfnr "$out$(readlink "$link")" "$link"
	done
	mv "$out" "$1"
}

# find_toolchain PREFIX: sets TOOLCHAIN, the arguments of make for that compiler.
# Debian's cross compilers come with a libc alone, so the rest is fetched. Any
# other has its own libraries, and PKG_CONFIG says where.
find_toolchain() {
	local prefix=$1 triplet=${1%-} arch root

	TOOLCHAIN=("CROSS_COMPILE=$prefix")
	need "${TOOL_NEEDS[@]}"
	if [ -z "$prefix" ]; then
		need gcc '<stdio.h>=libc6-dev' "${TOOL_LIBRARIES[@]}"
		return
	fi

	arch=$(debian_arch_of "$prefix")
	if [ -z "$arch" ] || [ -n "${PKG_CONFIG:-}" ] || ! is_debian; then
		command -v "${prefix}gcc" >/dev/null || die "there is no ${prefix}gcc"
		return
	fi

	CROSS=$prefix need "${prefix}gcc=gcc-${triplet/_/-}" "target<stdio.h>=libc6-dev-$arch-cross"
	root=$CACHE/sysroot-$arch-$(echo "${TOOL_LIBRARIES[*]}" | digest)
	(
		lock "$root"
		[ -d "$root" ] ||
			step "fetching the $arch libraries" "sysroot-$arch" build_sysroot "$root" "$arch"
	)
	TOOLCHAIN+=("CC=${prefix}gcc --sysroot=$root"
		"PKG_CONFIG=PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_LIBDIR=$root/usr/lib/$triplet/pkgconfig pkg-config")
}

# make_tools SOURCE OUT ARG..., after find_toolchain. With relative paths, so that
# make never sees a blank in the name of a directory above.
make_tools() {
	make --no-print-directory -C "$1" -f $TOOLS/Makefile -j"$(nproc)" O="$2" "${TOOLCHAIN[@]}" "${@:3}"
}

guest_tool_sources() (
	cd "$TOP" || exit
	find $TOOLS/{Makefile,kptrace.conf,kptrace.mk,lib,src} selftests/progs -type f ! -name '.*' ! -name '*~' | sort
)

# From a copy that is updated by content, so that all clones share the objects
compile_guest_tools() {
	local copy=$GUEST_TOOLS/source file

	mkdir -p "$copy"
	guest_tool_sources >"$SCRATCH/tool-sources"
	find "$copy" -type f -printf '%P\n' | sort | comm -23 - "$SCRATCH/tool-sources" |
		(cd "$copy" && xargs -r rm)
	while read -r file; do
		cmp -s "$TOP/$file" "$copy/$file" || replace_file "$TOP/$file" "$copy/$file"
	done <"$SCRATCH/tool-sources"

	make_tools "$copy" ../out
	make -C "$copy" -f selftests/progs/progs.mk -j"$(nproc)" CC="${CROSS}gcc" PROGS_OUTPUT=../out/bin \
		KPTRACE_LIBS="-I$TOOLS/lib -L../out/lib -lkptrace"
}

# Bring the tools and the test programs of the guest of set_arch up to date, in
# $GUEST_TOOLS. They stay locked, and the user's flags are unset, so use a subshell.
build_guest_tools() {
	local inputs

	# The flags of the user's shell are for the host.
	unset CC AR CFLAGS CPPFLAGS EXTRA_CFLAGS LDFLAGS LDLIBS PKG_CONFIG SYSCONFDIR
	GUEST_TOOLS=$CACHE/tools-$GUEST
	lock "$GUEST_TOOLS"
	inputs=$(guest_tool_sources | (cd "$TOP" && xargs sha256sum scripts/lib/tools.sh) | digest)
	if [ "$(cat "$GUEST_TOOLS/built" 2>/dev/null)" != "$inputs" ]; then
		rm -f "$GUEST_TOOLS/built"
		find_toolchain "$CROSS"
		step "building the $GUEST guest's tools" "tools-$GUEST" compile_guest_tools
		echo "$inputs" >"$GUEST_TOOLS/built"
	fi
}

# add_guest_tools ROOT
add_guest_tools() (
	build_guest_tools
	mkdir -p "$1"/{bin,etc,lib}
	cp -P "$GUEST_TOOLS"/out/bin/* "$1/bin"
	cp "$GUEST_TOOLS"/out/lib/*.so.* "$1/lib"
	cp "$GUEST_TOOLS/out/etc/kptrace.conf" "$1/etc"
)
