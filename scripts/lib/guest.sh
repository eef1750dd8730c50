# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The guest's user space. The distribution's programs are on a disk that is
# made once and mounted at /usr, which keeps them out of the time of a boot.
# The initramfs has busybox and the project's files, and is made for each boot.

GUEST_PACKAGES=(busybox-static trace-cmd linux-perf strace make libtracecmd1 libdw1 libbpf1 libjson-c5)
GUEST_PROGRAMS=(trace-cmd perf strace make)
# For the kfi program
GUEST_LIBRARIES=(libtracefs.so.1 libtracecmd.so.1 libelf.so.1 libdw.so.1 libbpf.so.1 libjson-c.so.5)

# find_in ROOT NAME DIR...: the first DIR/NAME under ROOT that is an ELF file
find_in() {
	local root=$1 name=$2 dir path
	shift 2

	for dir; do
		path=$root$dir/$name
		# An absolute link means the root that it is in.
		[[ $(readlink "$path") != /* ]] || path=$root$(readlink "$path")
		if [ -f "$path" ] && readelf -h "$path" >/dev/null 2>&1; then
			echo "$path"
			return
		fi
	done
	die "the guest needs $name, which is not in ${root:-this system}"
}

find_program() {
	find_in "$1" "$2" /usr/local/bin /usr/bin /bin /usr/sbin /sbin
}

interpreter_of() {
	readelf -l "$1" | sed -n 's/.*program interpreter: \(.*\)\]/\1/p'
}

find_library() {
	find_in "$1" "$2" {/usr,}/lib{/"$TRIPLET",64,}
}

# copy_with_libraries ROOT FILE TO LIBDIR
copy_with_libraries() {
	local library path

	install -D "$2" "$3"
	for library in $(readelf -d "$2" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p') \
		$(interpreter_of "$2" | sed 's|.*/||'); do
		[ ! -e "$4/$library" ] || continue
		path=$(find_library "$1" "$library")
		copy_with_libraries "$1" "$path" "$4/$library" "$4"
	done
}

build_userland() {
	local out=$1.part usr=$SCRATCH/usr root='' program library path loader

	if is_debian; then
		root=$SCRATCH/debian
		fetch_packages "$root" "${GUEST_PACKAGES[@]}"
	fi

	rm -rf "$out"
	for program in "${GUEST_PROGRAMS[@]}"; do
		path=$(find_program "$root" "$program")
		copy_with_libraries "$root" "$path" "$usr/bin/$program" "$usr/lib"
	done
	for library in "${GUEST_LIBRARIES[@]}"; do
		path=$(find_library "$root" "$library")
		copy_with_libraries "$root" "$path" "$usr/lib/$library" "$usr/lib"
	done
	ln -s lib "$usr/lib64"
	ln -s /bin/env "$usr/bin/env"

	path=$(find_program "$root" busybox)
	[ -z "$(interpreter_of "$path")" ] || die "the guest needs a static busybox; $path is not"
	install -D "$path" "$out/root/bin/busybox"
	ln -s busybox "$out/root/bin/sh"

	loader=$(interpreter_of "$usr/bin/trace-cmd")
	mkdir -p "$out/root${loader%/*}"
	ln -s "/usr/lib/${loader##*/}" "$out/root$loader"

	mke2fs -q -t ext2 -b 4096 -d "$usr" "$out/usr.img" "$(($(du -sm "$usr" | cut -f1) + 16))M"
	mv "$out" "$1"
}

# Sets USERLAND, for the guest of set_arch.
find_userland() {
	if ! is_debian; then
		[ -z "$CROSS" ] || die "a guest of another architecture needs a Debian 12 or 13 host"
		need busybox=busybox-static trace-cmd perf=linux-perf strace "${TOOL_NEEDS[@]}" "${TOOL_LIBRARIES[@]}"
	fi

	USERLAND=$CACHE/guest-$GUEST-$(digest <"${BASH_SOURCE[0]}")
	lock "$USERLAND"
	[ -d "$USERLAND" ] ||
		step "making the $GUEST guest's user space" "guest-$GUEST" build_userland "$USERLAND"
	unlock
}

# fill_root DIR: the files of the initramfs. The kernel must be built and locked.
fill_root() {
	local root=$1 modules module

	cp -a "$USERLAND/root" "$root"
	install "$TOP/scripts/guest/init" "$root/init"

	modules=$root/lib/modules/$(cat "$OBJ/include/config/kernel.release")
	mkdir -p "$modules"
	: >"$modules/modules.dep"
	while read -r module; do
		cp "$OBJ/${module%.o}.ko" "$modules"
		echo "$(basename "$module" .o).ko:" >>"$modules/modules.dep"
	done <"$OBJ/modules.order"

	mkdir -p "$root/kselftest/kselftest"
	cp "$PRISTINE/tools/testing/selftests/kselftest/ktap_helpers.sh" "$root/kselftest/kselftest"
	cp -R "$TOP/selftests" "$root/kselftest/kfi"
}

pack_root() {
	(cd "$1" && find . | cpio --quiet -o -H newc -R 0:0) >"$2"
}

# add_bootconfig FILE INITRD: in the layout of Documentation/admin-guide/bootconfig.rst
add_bootconfig() {
	need perl
	perl -0777 -ne '$_ .= "\0" x (4 - length() % 4);
		print $_, pack("VV", length, unpack("%32C*", $_)), "#BOOTCONFIG\n"' <"$1" >>"$2"
}

has_kvm() {
	[ -z "$CROSS" ] && [ -z "${KFI_NO_KVM:-}" ] && [ -r /dev/kvm ] && [ -w /dev/kvm ] || return 1
	# Some sandboxes have the device but not the hardware, and a guest hangs there.
	[ "$GUEST" != x86_64 ] || grep -qwE 'vmx|svm' /proc/cpuinfo
}

# Before version 10, QEMU crashes an x86 guest that patches its text while another CPU runs it.
has_parallel_cpus() {
	[ "$GUEST" != x86_64 ] || has_kvm ||
		(($("qemu-system-$MACHINE" --version | sed -n '1s/[^0-9]*\([0-9]*\).*/\1/p') >= 10))
}
