# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Debian's own programs, and input for them.

# shellcheck source=tests/cases.sh
. "$(dirname "${BASH_SOURCE[0]}")/../cases.sh"

real_packages=(
	exiv2 libexiv2-27 libexpat1 zlib1g lua5.4 libreadline8 libtinfo6 jq libjq1 libonig5
	sqlite3 libsqlite3-0 python3.11-minimal libpython3.11-minimal xz-utils liblzma5
	hexyl shfmt
)

# real_folder FOLDER: make one with the programs in bin/, their libraries in lib/, and input.
real_folder() {
	local dir
	# apt would want the versions that are installed, which may be another suite's.
	dir=$(product "real-$arch" "$(digest "$(os_release VERSION_CODENAME)" "${real_packages[@]}")" \
		unpack_packages -o Dir::State::status=/dev/null download "${real_packages[@]}")
	mkdir -p "$1"/{bin,lib}
	cp "$dir"/bin/{exiv2,lua5.4,jq,sqlite3,python3.11,xz,hexyl,shfmt} "$1/bin"
	cp -RL "$dir/lib/python3.11" "$1/lib"
	find "$dir/lib/$triple/" -regex '.*\.so\.[0-9]+' -exec cp -L -t "$1/lib" {} +
	cp "$root"/tests/real/input/* "$1"
	seq 20000 >"$1/numbers"
	xz -k "$1/numbers"
}
