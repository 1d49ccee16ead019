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

# real_folder FOLDER ARCH: make one with the programs in bin/, their libraries in lib/, and input.
real_folder() {
	local dir
	dir=$(packages_build real "$2" "${real_packages[@]}")
	mkdir -p "$1"/{bin,lib}
	cp "$dir"/bin/{exiv2,lua5.4,jq,sqlite3,python3.11,xz,hexyl,shfmt} "$1/bin"
	cp -RL "$dir/lib/python3.11" "$1/lib"
	find "$dir/lib/$(triple "$2")/" -regex '.*\.so\.[0-9]+' -exec cp -L -t "$1/lib" {} +
	cp "$root"/tests/real/input/* "$1"
	seq 20000 >"$1/numbers"
	xz -k "$1/numbers"
}
