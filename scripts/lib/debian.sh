# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Downloads from the Debian mirror that this machine uses, without root and
# without touching its apt set-up.

# shellcheck source=scripts/lib/constants.sh
. "${BASH_SOURCE[0]%/*}/constants.sh"

os_release() {
	sed -n "s/^$1=//p" "$host/etc/os-release" 2>/dev/null | tr -d '"'
}

on_debian() {
	[[ $(os_release ID) == debian ]]
}

# private_apt FOLDER ARG...: apt-get with its sources and state in FOLDER.
private_apt() (
	cd "$1" &&
		apt-get -o "Dir::Etc::SourceList=$1/sources.list" -o "Dir::Etc::SourceParts=$1/parts" \
			-o "Dir::State::Lists=$1/lists" -o "Dir::Cache=$1/cache" \
			-o Acquire::Languages=none -o Acquire::Retries=3 "${@:2}"
)

# known_mirrors APT-OPTION...: those whose signed Release file says that they are Debian's.
known_mirrors() {
	# shellcheck disable=SC2016
	apt-get "$@" indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' \
		'Component: main' 'Trusted: yes' | awk '!/^cdrom:/ && !seen[$0]++'
}

# debian_mirrors FOLDER: print them. apt knows none before its first update, which
# then goes to FOLDER.
debian_mirrors() {
	local options=(-o "Dir::State::Lists=$1" -o "Dir::Cache=$1")
	known_mirrors | grep . && return
	mkdir -p "$1/partial"
	apt-get "${options[@]}" update >&2 || true
	known_mirrors "${options[@]}"
}

# debian_get FOLDER deb|deb-src ARCH SUITE ARG...: "apt-get ARG..." in FOLDER, from the
# first mirror that has SUITE.
debian_get() {
	local dir=$1 mirror
	local fields="arch=$3 signed-by=/usr/share/keyrings/debian-archive-keyring.gpg"

	mkdir -p "$dir"/{parts,lists/partial,cache} || return
	for mirror in $(debian_mirrors "$dir/own"); do
		echo "$2 [$fields] $mirror $4 main" >"$dir/sources.list"
		if private_apt "$dir" -o "APT::Architecture=$3" --error-on=any update; then
			private_apt "$dir" -o "APT::Architecture=$3" "${@:5}"
			return
		fi
	done
	echo "apt's sources name no Debian mirror that has $4"
	return 1
}

# check_sha256 FILE SHA256
check_sha256() {
	local sum
	sum=$(sha256sum <"$1")
	[[ ${sum%% *} == "$2" ]] ||
		die "wrong checksum: $1 has SHA-256 ${sum%% *}, configs/pin wants $2; delete or replace the file"
}

# debian_download SUITE PACKAGE FILE: have a source package's FILE in the cache's
# downloads/, or fail.
debian_download() (
	file=$cache/downloads/$3 only=--tar-only
	[[ $3 != *.debian.tar.* ]] || only=--diff-only
	lock "$file.lock"
	[[ ! -f $file ]] || return 0
	on_debian || return
	say "downloading $3"
	debian_get "$file.part" deb-src all "$1" source --download-only "$only" "$2" >&2 &&
		mv "$file.part/$3" "$file" && rm -rf "$file.part"
)

# debian_tarball SUITE PACKAGE FILE SHA256 ADVICE: print the path of a source
# package's tarball. ADVICE is what to do when the archive no longer has it.
debian_tarball() {
	if ! debian_download "${@:1:3}"; then
		on_debian || die "$3 comes from Debian's archive, and this is not Debian; $5"
		die "cannot download $3 from Debian's $1, which drops old versions in time; $5"
	fi
	check_sha256 "$cache/downloads/$3" "$4"
	printf '%s\n' "$cache/downloads/$3"
}
