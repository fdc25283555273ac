-- What Lua 5.5 added, and what it stores differently.
global<const> *
local function picks(first, ...rest)
  local second = rest[1]
  return rest[rest.n](first, second)
end
local function keeps(...subject)
  subject[1] = nil
  return ...
end
picks(1, 2.5, function(a, b)
  return a + b
end)
keeps("a", false, nil, 4)
global answer = 42
local subject = table.create(6, 2)
subject[2], subject[5], subject.name = true, ("long"):rep(11), ("a buffer's"):rep(200)
subject = {}
for i = 1, 3 do subject[i] = -i / 2 end
function subject:a_method_whose_name_is_too_long_for_a_short_string()
  return self
end
subject:a_method_whose_name_is_too_long_for_a_short_string()
load("local n = 1\nreturn n", "@a/file/whose/name/is/too/long/for/a/short/string.lua")()
load("local n = 1\nreturn n", "=a chunk whose name is too long for a short string")()
