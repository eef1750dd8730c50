# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Installing what is missing. A need is COMMAND=PACKAGE, <HEADER>=PACKAGE or
# LIBRARY.pc=PACKAGE, with Debian's name for the package; a lone word is both.

has_apt() {
	command -v apt-get >/dev/null && command -v dpkg-deb >/dev/null
}

as_root() {
	if [ "$(id -u)" = 0 ]; then
		"$@"
	else
		sudo "$@"
	fi
}

# Ask for the password now, not behind a progress line.
become_root() {
	[ "$(id -u)" != 0 ] || return 0
	command -v sudo >/dev/null || die "there is no sudo; as root, run: apt-get install $*"
	sudo -n true 2>/dev/null || sudo -v || die "sudo failed; as root, run: apt-get install $*"
}

apt_install() {
	# One dead source in the list must not stop the others from being used.
	as_root apt-get update || true
	as_root env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=600 \
		install -y --no-install-recommends "$@"
}

install_packages() {
	say "these packages are missing and will be installed: $*"
	become_root "$@"
	step "installing packages" packages apt_install "$@"
}

is_present() {
	case $1 in
	\<*) echo "#include $1" | "${2}gcc" -E -o /dev/null - 2>/dev/null ;;
	*.pc) pkg-config --exists "${1%.pc}" 2>/dev/null ;;
	*) command -v "$1" >/dev/null ;;
	esac
}

# need NEED...: a header that starts with "target" is looked for by $CROSS.
need() {
	local item what prefix missing=() packages=()

	for item; do
		what=${item%%=*} prefix=
		if [[ $what == target\<* ]]; then
			what=${what#target} prefix=$CROSS
		fi
		is_present "$what" "$prefix" && continue
		missing+=("$what (in Debian: ${item#*=})")
		[[ " ${packages[*]} " == *" ${item#*=} "* ]] || packages+=("${item#*=}")
	done
	((${#missing[@]})) || return 0

	if ! has_apt; then
		say "please install these with your distribution's package manager:"
		printf '    %s\n' "${missing[@]}" >&2
		exit 1
	fi
	install_packages "${packages[@]}"
}

SERIES_NEEDS=(git patch tar xz=xz-utils)

# All that it takes to build and boot the guest of set_arch
need_guest_tools() {
	local needs=("${SERIES_NEEDS[@]}" make gcc '<stdio.h>=libc6-dev' flex bison bc perl
		openssl '<openssl/bio.h>=libssl-dev' cpio gzip mke2fs=e2fsprogs readelf=binutils)

	if [ "$GUEST" = x86_64 ]; then
		needs+=('<gelf.h>=libelf-dev' qemu-system-x86_64=qemu-system-x86)
	else
		needs+=("qemu-system-$MACHINE=qemu-system-arm")
	fi
	if [ -n "$CROSS" ]; then
		needs+=("${CROSS}gcc=gcc-${TRIPLET/_/-}"
			"target<stdio.h>=libc6-dev-$DEB_ARCH-cross")
	fi
	need "${needs[@]}"
}
