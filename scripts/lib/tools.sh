# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What must be installed. configs/tools lists it.

# shellcheck source=scripts/lib/constants.sh
. "${BASH_SOURCE[0]%/*}/constants.sh"

# have_tool PROBE: a command, a header (*.h), a Python module (py:*) or a file.
have_tool() {
	case $1 in
	*.h) gcc -E -include "$1" -x c /dev/null ;;
	py:*) PATH=$system_path python3 -c "import ${1#py:}" ;;
	/*) [[ -e $1 ]] ;;
	*) command -v "$1" ;;
	esac &>/dev/null
}

# missing_tools GROUP...: print "PROBE PACKAGE" for all that GROUPs lack.
missing_tools() {
	local group probe package
	while read -r group probe package; do
		if [[ " $* " == *" $group "* ]] && ! have_tool "$probe"; then
			echo "$probe $package"
		fi
	done < <(tr -d '\r' <"$root/configs/tools")
}

# need_tools GROUP...
need_tools() {
	local missing
	missing=$(missing_tools "$@" | awk '{ print "  " $1 " (Debian package " $2 ")" }')
	[[ -z $missing ]] || die "missing tools:"$'\n'"$missing"
}

# install_tools GROUP...: install on Debian, list and stop elsewhere.
install_tools() {
	local packages as_root=()
	mapfile -t packages < <(missing_tools "$@" | cut -d' ' -f2 | sort -u)
	if ((${#packages[@]})) && on_debian; then
		say "installing Debian packages: ${packages[*]}"
		((EUID == 0)) || as_root=(sudo)
		# One unreachable third-party source must not stop the installation.
		"${as_root[@]}" apt-get -q update >&2 || true
		"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
			apt-get -qy --no-install-recommends install "${packages[@]}" >&2 ||
			die "cannot install: ${packages[*]}"
	fi
	need_tools "$@"
}
