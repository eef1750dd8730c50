# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The unpatched kernel source: KSRC if set, else Debian's, else kernel.org's.

LINUX_VERSION=6.12.122
DEBIAN_PACKAGE=linux-source-6.12
DEBIAN_TARBALL=/usr/src/$DEBIAN_PACKAGE.tar.xz
KERNEL_MIRROR=${KERNEL_MIRROR:-https://cdn.kernel.org/pub/linux/kernel/v6.x}

check_tree() {
	local version

	if [ ! -f "$1/Makefile" ] || [ ! -f "$1/kernel/trace/fgraph.c" ]; then
		die "${2:-$1} is not a Linux source tree"
	fi
	version=$(sed -n 's/^\(VERSION\|PATCHLEVEL\) = //p' "$1/Makefile" | paste -sd.)
	[ "$version" = 6.12 ] || die "${2:-$1} is Linux $version; the series is for 6.12.y"
}

is_debian() {
	has_apt && grep -qsx 'ID=debian' /etc/os-release &&
		grep -qsx 'VERSION_ID="1[23]"' /etc/os-release
}

# Sets TARBALL to kernel.org's, checked against KERNEL_SHA256 or the published sum.
download_tarball() {
	local name=linux-$LINUX_VERSION.tar.xz sum=${KERNEL_SHA256:-}

	TARBALL=$CACHE/downloads/$name
	lock "$TARBALL"
	if [ ! -f "$TARBALL" ]; then
		need curl
		if [ -z "$sum" ]; then
			sum=$(curl -fsSL --max-time 120 "$KERNEL_MIRROR/sha256sums.asc" |
				awk -v name="$name" '$2 == name { print $1 }') || true
		fi
		[ -n "$sum" ] || die "$KERNEL_MIRROR gave no checksum for $name; try KSRC=DIR"
		step "downloading $name" download \
			curl -fL --speed-limit 1000 --speed-time 60 -o "$TARBALL.part" "$KERNEL_MIRROR/$name"
		if [ "$(sha256sum <"$TARBALL.part")" != "$sum  -" ]; then
			rm -f "$TARBALL.part"
			die "$name does not have the SHA-256 checksum $sum"
		fi
		mv "$TARBALL.part" "$TARBALL"
	fi
	unlock
}

# The files of a user's tree, without what a build has left in it
list_tree() (
	cd "$1" || exit
	if [ -e .git ]; then
		git ls-files -z --cached --others --exclude-standard | sort -z |
			comm -z -23 - <(git ls-files -z --deleted | sort -z)
	elif [ -e .config ]; then
		die "$1 has been built in, and is not a git tree; run 'make mrproper' there"
	else
		find . ! -type d -print0 | sort -z
	fi
)

copy_tree() {
	list_tree "$1" | tar -C "$1" --null -T - -cf - | tar -C "$2" --no-same-owner -xf -
}

unpack() {
	tar -C "$2" --strip-components=1 --no-same-owner -xf "$1"
}

# Sets PRISTINE, a tree that nothing may write to, and WORK, the directory around it.
find_source() {
	local origin=${KSRC:-} fill=unpack id

	[ -z "${PRISTINE:-}" ] || return 0
	need "${SERIES_NEEDS[@]}"

	if [ -n "$origin" ]; then
		[ -e "$origin" ] || die "KSRC=$origin does not exist"
	elif [ -f "$DEBIAN_TARBALL" ] || is_debian; then
		[ -f "$DEBIAN_TARBALL" ] || install_packages "$DEBIAN_PACKAGE"
		origin=$DEBIAN_TARBALL
	else
		download_tarball
		origin=$TARBALL
	fi

	if [ -d "$origin" ]; then
		check_tree "$origin"
		[ ! -e "$origin/kernel/trace/kfi" ] ||
			die "$origin has the series already; KSRC must be a tree without it"
		fill=copy_tree
		id=$(list_tree "$origin" | (cd "$origin" && xargs -0 stat -c '%n %s %Y') | digest)
	else
		id=$(stat -Lc '%s %Y' "$origin" | digest)
	fi

	WORK=$CACHE/linux-$id
	PRISTINE=$WORK/pristine
	lock "$PRISTINE"
	if [ ! -d "$PRISTINE" ]; then
		rm -rf "$PRISTINE.part"
		mkdir "$PRISTINE.part"
		step "unpacking $origin" source "$fill" "$origin" "$PRISTINE.part"
		check_tree "$PRISTINE.part" "$origin"
		mv "$PRISTINE.part" "$PRISTINE"
	fi
	unlock
}
