# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Downloads from the Debian mirror that this machine uses, without root and
# without touching its apt set-up.

# A folder that stands for / when asking what kind of host this is. For tests.
host=${PERF_RELATIONS_HOST-}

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

# debian_get FOLDER deb|deb-src ARCH SUITE ARG...: "apt-get ARG..." in FOLDER.
debian_get() {
	local dir=$1 mirror
	local options="arch=$3 signed-by=/usr/share/keyrings/debian-archive-keyring.gpg"

	# shellcheck disable=SC2016
	mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' \
		"Release: $(os_release VERSION_CODENAME)" 'Component: main' | sed -n 1p)
	if [[ -z $mirror ]]; then
		echo "apt's sources name no Debian mirror"
		return 1
	fi
	mkdir -p "$dir"/{parts,lists/partial,cache} &&
		echo "$2 [$options] $mirror $4 main" >"$dir/sources.list" &&
		private_apt "$dir" -o "APT::Architecture=$3" update &&
		private_apt "$dir" -o "APT::Architecture=$3" "${@:5}"
}

# check_sha256 FILE SHA256
check_sha256() {
	local sum
	sum=$(sha256sum <"$1")
	[[ ${sum%% *} == "$2" ]] ||
		die "wrong checksum: $1 has SHA-256 ${sum%% *}, configs/pin wants $2; delete or replace the file"
}

# debian_tarball SUITE PACKAGE FILE SHA256 ADVICE: print the path of a source
# package's tarball. ADVICE is what to do when the archive no longer has it.
debian_tarball() (
	file=$cache/downloads/$3 only=--tar-only
	[[ $3 != *.debian.tar.* ]] || only=--diff-only
	lock "$file.lock"
	if [[ ! -f $file ]]; then
		on_debian || die "$3 comes from Debian's archive, and this is not Debian; $5"
		say "downloading $3"
		if ! debian_get "$file.part" deb-src all "$1" source --download-only "$only" "$2" >&2 ||
			[[ ! -f $file.part/$3 ]]; then
			die "cannot download $3 from Debian's $1, which drops old versions in time; $5"
		fi
		mv "$file.part/$3" "$file"
		rm -rf "$file.part"
	fi
	check_sha256 "$file" "$4"
	printf '%s\n' "$file"
)
