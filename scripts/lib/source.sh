# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The unpatched kernel source: KSRC if set, else the LINUX that is asked for.

# The releases that are tested. patches/ is for LINUX_VERSION, whose series is the default.
LINUX_VERSION=6.12.124
OLDEST_LINUX=6.12.38
NEWEST_LINUX=7.3.8
# shellcheck disable=SC2034
OTHER_LINUXES=("$OLDEST_LINUX" 6.12.95 6.12.107 6.12.117 6.12.122 "${NEWEST_LINUX%.*}")

DEBIAN_PACKAGE=linux-source-${LINUX_VERSION%.*}
DEBIAN_TARBALL=/usr/src/$DEBIAN_PACKAGE.tar.xz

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
