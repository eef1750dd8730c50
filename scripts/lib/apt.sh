# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A private apt, which needs no root and leaves the host's state alone.

APT_STATE=$SCRATCH/apt

# private_apt ARG...: apt-get, or $APT_PROGRAM, for the packages of $DEB_ARCH
private_apt() {
	local arch=${DEB_ARCH:-$(dpkg --print-architecture)}

	APT_CONFIG=$APT_STATE/apt.conf "${APT_PROGRAM:-apt-get}" -o "Dir::State=$APT_STATE" \
		-o "Dir::State::status=$APT_STATE/status" -o "Dir::State::lists=$APT_STATE/lists" \
		-o "Dir::Cache=$APT_STATE" -o "Dir::Cache::archives=$APT_STATE/archives" \
		-o "APT::Architecture=$arch" -o "APT::Architectures=$arch" \
		-o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=true "$@"
}

# Begin with nothing installed, and the host's sources. One that is dead must not stop the others.
new_private_apt() {
	rm -rf "$APT_STATE"
	mkdir -p "$APT_STATE"/{lists/partial,archives/partial,none}
	: >"$APT_STATE/status"

	# The host's update hooks would clean the host's cache.
	apt-config dump | sed -E '/^Dir::Etc::(parts|main) /d; /^(Acquire|Dir::Etc)/!d' >"$APT_STATE/main.conf"
	echo "Dir::Etc::parts \"$APT_STATE/none\"; Dir::Etc::main \"$APT_STATE/main.conf\";" >"$APT_STATE/apt.conf"
	private_apt update || true
}

# Replace the sources with the lines on standard input.
use_apt_sources() {
	cat >"$APT_STATE/sources.list"
	echo "Dir::Etc::sourcelist \"$APT_STATE/sources.list\"; Dir::Etc::sourceparts \"$APT_STATE/none\";" \
		>>"$APT_STATE/main.conf"
	private_apt update || true
}

# fetch_packages DIR PACKAGE...: unpack them there, with all that they depend on.
fetch_packages() {
	local deb

	mkdir -p "$1"
	new_private_apt
	private_apt install -y --download-only --no-install-recommends "${@:2}"
	for deb in "$APT_STATE"/archives/*.deb; do
		dpkg-deb -x "$deb" "$1"
	done
}
