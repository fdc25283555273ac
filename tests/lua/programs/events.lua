local events = {}
for name in ("add sub mul div mod pow idiv band bor bxor shl shr unm bnot len concat"):gmatch("%a+") do
  events["__" .. name] = function() return 0 end
end
for _, name in ipairs{"eq", "lt", "le", "index", "newindex", "call", "close", "gc"} do
  events["__" .. name] = function() return true end
end
local a, b = setmetatable({}, events), setmetatable({}, events)
local results = {a + 1, a - b, 2 * a, a / 1.5, a % b, a ^ b, a // b, a & 1, a | b, a ~ b, a << 1}
results = {a >> b, -a, ~a, #a, a .. "x", a == b, a < b, a <= 1, 1 < a, a.x, a[1], a[b], a()}
a.x, a[1], a[b] = 1, 2, 3
do
  local closing <close> = a
  local fixed <const> = {}
end
xpcall(function()
  local missing
  return missing.field
end, function(message)
  return #message
end)
pcall(error, {})
