# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The unpatched kernel source: KSRC if set, else the LINUX that is asked for, from
# Debian or else from kernel.org.

# The releases that are tested. patches/ is for LINUX_VERSION, whose series is the default.
LINUX_VERSION=6.12.122
OLDEST_LINUX=6.12.38
NEWEST_LINUX=7.3.8
# shellcheck disable=SC2034
OTHER_LINUXES=("$OLDEST_LINUX" 6.12.95 6.12.107 6.12.117 "${NEWEST_LINUX%.*}")

DEBIAN_PACKAGE=linux-source-${LINUX_VERSION%.*}
DEBIAN_TARBALL=/usr/src/$DEBIAN_PACKAGE.tar.xz
# Any Debian host can fetch the sources of all of these.
DEBIAN_SUITES=(bookworm-backports trixie trixie-backports)
DEBIAN_SECURITY_SUITES=(bookworm-security trixie-security)

version_of() {
	sed -n 's/^\(VERSION\|PATCHLEVEL\|SUBLEVEL\) = //p' "$1/Makefile" | paste -sd.
}

# series_of VERSION: 6.12 for 6.12.38, and for 6.12
series_of() {
	cut -d . -f 1,2 <<<"$1"
}

# is_at_least VERSION MINIMUM
is_at_least() {
	printf '%s\n' "$2" "$1" | sort -CV
}

# Of the versions on standard input, those that $1, a series or a version, stands for, oldest first
versions_of() {
	awk -v wanted="$1." 'index($0 ".", wanted) == 1' | sort -Vu
}

newest_of() {
	versions_of "$1" | tail -n 1
}

check_tree() {
	[[ -f $1/Makefile && -d $1/kernel/trace && $(version_of "$1") == [0-9]*.[0-9]* ]] ||
		die "${2:-$1} is not a Linux source tree"
}

is_debian() {
	has_apt && grep -qsx 'ID=debian' /etc/os-release &&
		grep -qsx 'VERSION_ID="1[23]"' /etc/os-release
}

packaged_version() {
	dpkg-query -W -f '${Version}' "$DEBIAN_PACKAGE" 2>/dev/null
}

# Give the private apt the source packages of all the suites, from the host's own mirrors.
index_debian_sources() {
	local mirror security suite

	new_private_apt
	# shellcheck disable=SC2016
	mirror=$(private_apt indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
	# shellcheck disable=SC2016
	security=$(private_apt indextargets --format '$(REPO_URI)' 'Label: Debian-Security' | sed -n 1p)
	[ -n "$mirror" ] || die "apt knows of no Debian mirror that answers"
	{
		for suite in "${DEBIAN_SUITES[@]}"; do
			echo "$mirror $suite"
		done
		for suite in "${DEBIAN_SECURITY_SUITES[@]}"; do
			echo "${security:-${mirror%/}-security} $suite"
		done
	} | sed 's|.*|deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] & main|' |
		use_apt_sources
}

# Each version of Debian's source package, after the version of Linux that it is
debian_versions() {
	APT_PROGRAM=apt-cache private_apt showsrc --only-source linux |
		sed -n 's/^Version: \(\([0-9.]*\)-.*\)/\2 \1/p' | sort -Vu
}

# fetch_from_debian LINUX: its tarball, without Debian's patches, to $DOWNLOADS
fetch_from_debian() {
	local version

	index_debian_sources
	debian_versions >"$SCRATCH/offered"
	version=$(cut -d ' ' -f 1 "$SCRATCH/offered" | newest_of "$1")
	[ -n "$version" ] || return 0
	mkdir "$SCRATCH/fetched"
	(cd "$SCRATCH/fetched" && private_apt source --tar-only --download-only --only-source \
		"linux=$(awk -v version="$version" '$1 "" == version { print $2; exit }' "$SCRATCH/offered")")
	mv "$SCRATCH"/fetched/*.orig.tar.xz "$DOWNLOADS/part"
	mv "$DOWNLOADS/part" "$DOWNLOADS/linux-$version.tar.xz"
	rm -r "$SCRATCH/fetched"
}

# The advice for a LINUX that nobody has given us
how_else() {
	local offered=

	[ ! -s "$SCRATCH/offered" ] ||
		offered=$(cut -d ' ' -f 1 "$SCRATCH/offered" | versions_of "$(series_of "$1")" | xargs)
	echo "${offered:+Debian has $offered. }Give any tree or tarball of Linux $1 as KSRC=PATH"
}

# fetch_from_kernel_org LINUX: checked against KERNEL_SHA256 or the published sum
fetch_from_kernel_org() {
	local mirror=${KERNEL_MIRROR:-https://cdn.kernel.org/pub/linux/kernel/v${1%%.*}.x}
	local version name sum=${KERNEL_SHA256:-}

	version=$(printf '%s\n' "$LINUX_VERSION" "$NEWEST_LINUX" | newest_of "$1")
	name=linux-${version:-$1}.tar.xz
	need curl
	if [ -z "$sum" ]; then
		sum=$(curl -fsSL --max-time 120 "$mirror/sha256sums.asc" |
			awk -v name="$name" '$2 == name { print $1 }') || true
	fi
	[ -n "$sum" ] || die "$mirror gave no checksum for $name. $(how_else "$1")"
	step "downloading $name" download \
		curl -fL --speed-limit 1000 --speed-time 60 -o "$DOWNLOADS/part" "$mirror/$name"
	if [ "$(sha256sum <"$DOWNLOADS/part")" != "$sum  -" ]; then
		rm -f "$DOWNLOADS/part"
		die "$name does not have the SHA-256 checksum $sum"
	fi
	mv "$DOWNLOADS/part" "$DOWNLOADS/$name"
}

# downloaded LINUX [MINIMUM]: the path of the newest such tarball, if there is one
downloaded() {
	local version

	version=$(find "$DOWNLOADS" -name 'linux-*.tar.xz' -printf '%f\n' |
		sed 's/^linux-//; s/\.tar\.xz$//' | newest_of "$1")
	[ -z "$version" ] || ! is_at_least "$version" "${2:-0}" || echo "$DOWNLOADS/linux-$version.tar.xz"
}

# download_tarball LINUX: sets TARBALL.
download_tarball() {
	local minimum=

	# An old sublevel that was fetched by its number does not stand for its series.
	[ "$1" != "${LINUX_VERSION%.*}" ] || minimum=$LINUX_VERSION
	DOWNLOADS=$CACHE/downloads
	mkdir -p "$DOWNLOADS"
	lock "$DOWNLOADS"
	if [ -z "$(downloaded "$1" "$minimum")" ] && is_debian; then
		step "asking Debian for Linux $1" download fetch_from_debian "$1"
	fi
	[ -n "$(downloaded "$1" "$minimum")" ] || fetch_from_kernel_org "$1"
	TARBALL=$(downloaded "$1")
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
	local origin=${KSRC:-} linux=${LINUX:-${LINUX_VERSION%.*}} fill=unpack id

	[ -z "${PRISTINE:-}" ] || return 0
	[[ $linux =~ ^[0-9]+(\.[0-9]+){1,2}$ ]] ||
		die "'$linux' is not a version of Linux, such as ${NEWEST_LINUX%.*} or $OLDEST_LINUX"
	need "${SERIES_NEEDS[@]}"

	if [ -n "$origin" ]; then
		[ -e "$origin" ] || die "KSRC=$origin does not exist"
	elif [ "$linux" = "${LINUX_VERSION%.*}" ] && { [ -f "$DEBIAN_TARBALL" ] || is_debian; }; then
		[ -f "$DEBIAN_TARBALL" ] || install_packages "$DEBIAN_PACKAGE"
		origin=$DEBIAN_TARBALL
	elif [[ $linux == "$LINUX_VERSION" && -f $DEBIAN_TARBALL && $(packaged_version) == "$linux"-* ]]; then
		origin=$DEBIAN_TARBALL
	else
		download_tarball "$linux"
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
	[[ -z ${LINUX:-} || -n $(version_of "$PRISTINE" | newest_of "$LINUX") ]] ||
		die "$origin is Linux $(version_of "$PRISTINE"), but $LINUX was asked for"
}

# use_linux LINUX: find_source for this version, whatever the user has chosen
use_linux() {
	export KSRC='' LINUX=$1
	PRISTINE=''
	find_source
}

# find_source for the tree that patches/ is written for, or a later one of its series
find_base_source() {
	local version

	find_source
	version=$(version_of "$PRISTINE")
	[ "$(series_of "$version")" = "${LINUX_VERSION%.*}" ] && is_at_least "$version" "$LINUX_VERSION" && return
	if [ -f "$DEBIAN_TARBALL" ] && is_at_least "$(packaged_version)" "$LINUX_VERSION"; then
		TARBALL=$DEBIAN_TARBALL
	else
		download_tarball "${LINUX_VERSION%.*}"
	fi
	export KSRC=$TARBALL LINUX=''
	PRISTINE=''
	find_source
}
