# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The parts of a posting: its cover letter, its recipients and its headers.

# shellcheck source=scripts/lib/constants.sh
. "${BASH_SOURCE[0]%/*}/constants.sh"

# read_letter FILE: print a cover letter of this repository.
read_letter() {
	local text
	[[ -s $root/$1 ]] || die "$root/$1 is missing"
	text=$(tr -d '\r' <"$root/$1")
	[[ -z $(sed -n 2p <<<"$text") ]] || die "$1 must be a subject, a blank line and a body"
	printf '%s\n' "$text"
}

# topic_letter TOPIC NEED...: its own text, what it sits on, and the section of the whole
# series' letter that says how the patches were made.
topic_letter() {
	local name letter
	read_letter "covers/$1.txt"
	printf '\nBase\n====\n\nThe base is v%s' "$linux_version"
	if (($# > 1)); then
		printf ', with these postings:\n\n'
	else
		printf ', and no other patch is needed.\n'
	fi
	for name in "${@:2}"; do
		letter=$(read_letter "covers/$name.txt")
		printf '  %s\n' "${letter%%$'\n'*}"
	done
	echo
	read_letter cover-letter.txt | awk '/^Tools$/ { on = 1 } /^\[1\] / { on = 0 } on'
}

# recipients FROM TO: what TO's get_maintainer.pl gives for the commits after FROM.
# The store has no history to ask. Keywords are off: a context line with "rust" in it
# would bring in all of that project.
recipients() (
	dir=$(mktemp -d "$tmp/maintainers.XXXXXX")
	cd "$dir" || exit
	mapfile -t files < <(store_git ls-tree --name-only "$2" -- \
		MAINTAINERS scripts/get_maintainer.pl .mailmap .get_maintainer.ignore)
	store_git archive "$2" "${files[@]}" | tar -xm
	store_git diff "$1" "$2" >posting.patch
	perl scripts/get_maintainer.pl --no-tree --nogit --nogit-fallback --nofixes --nokeywords \
		posting.patch
)

# Turn "recipients" into options of git format-patch: maintainers go in To, reviewers
# and lists in Cc. Names are left out, since git does not encode them.
recipient_options() {
	awk '{ kind = /[(,](maintainer|supporter)[ :[]/ ? "to" : "cc"
	       match($0, /[^ <]+@[^ >]+/)
	       print "--" kind "=" substr($0, RSTART, RLENGTH) }'
}

# b4 0.12 crashes on a From: or Subject: header that git has folded.
unfold_headers() {
	awk '/^From [0-9a-f]+ Mon Sep 17 00:00:00 2001$/ { header = 1 }
	     held && /^[ \t]/ { held = held $0; next }
	     held { print held; held = "" }
	     header && /^(From|Subject): / { held = $0; next }
	     /^$/ { header = 0 }
	     { print }'
}
