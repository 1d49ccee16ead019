# SPDX-License-Identifier: GPL-2.0
# Print the values of "keys" in each flat JSON object that has them all, and "invalid" for
# a line that is no such object.
BEGIN {
	wanted = split(keys, key, " ")
}

/^(# started on.*)?$/ {
	next
}

{
	split("", value)
	rest = $0
	for (before = "{"; substr(rest, 1, 1) == before; before = ",") {
		if (!match(rest, /^. *"[^"\\]*" *: */))
			break
		split(rest, part, "\"")
		rest = substr(rest, RLENGTH + 1)
		if (!match(rest, /^("([^"\\]|\\["\\\/bfnrtu])*"|-?(0|[1-9][0-9]*)(\.[0-9]+)?|null)/))
			break
		value[part[2]] = substr(rest, 1, RLENGTH)
		rest = substr(rest, RLENGTH + 1)
	}
	if (rest != "}") {
		print "invalid: " $0
		next
	}

	line = ""
	for (i = 1; i <= wanted; i++) {
		if (!(key[i] in value))
			next
		line = line (i > 1 ? "|" : "") value[key[i]]
	}
	print line
}
