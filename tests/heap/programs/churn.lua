-- Allocates in every way, under a collector that is nearly always at work.
for _, name in ipairs({ "io", "debug", "utf8", "package", "math" }) do
  package.loaded[name] = nil
end
local old, weak = {}, setmetatable({}, { __mode = "k" })
local finalised = { __gc = function() old.last = {} end }
local step = coroutine.wrap(function(n)
  while true do n = coroutine.yield({ n }) end
end)
collectgarbage(arg[1])
collectgarbage()
os.clock()
for i = 1, math.huge do
  local captured = step(i)
  old[i % 7] = function() return captured end
  weak[captured] = setmetatable({ "x" .. i }, i % 3 == 0 and finalised or nil)
  if i % 2 == 0 then collectgarbage("step", 0) end
  if i % 5 == 0 then load("return {" .. i .. "}")() end
end
