-- SPDX-License-Identifier: GPL-2.0
-- The handler of an error runs inside lua_error(), which longjmp() then leaves.
local function say(...)
	io.write(...)
	io.flush()
end

for round = 1, 20 do
	xpcall(error, function(what) say("handling ", what, "\n") end, round)
	for _ = 1, 3 do
		say("after ", round, "\n")
	end
end
