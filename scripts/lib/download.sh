# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Fetching a tarball of Linux, from Debian's source packages or else from kernel.org.

# Any Debian host can fetch the sources of all of these.
DEBIAN_SUITES=(bookworm-backports trixie trixie-backports)
DEBIAN_SECURITY_SUITES=(bookworm-security trixie-security)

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
	# shellcheck disable=SC2034
	TARBALL=$(downloaded "$1")
	unlock
}
