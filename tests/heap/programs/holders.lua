-- Holds objects in each way that Lua has, and stops in os.clock with its own count printed.
if arg[1] then collectgarbage(arg[1]) end
local Point = { __name = "Point" }
cache = { by_name = {}, [2.5] = { "float key" } }
for i = 1, 300 do cache.by_name["k" .. i] = setmetatable({ x = i, text = ("x"):rep(i) }, Point) end

local function counter()
  local hidden = { "in an upvalue" }
  return function() return hidden end
end
tick = counter()
parked = coroutine.create(function()
  local mine = { "in a coroutine" }
  coroutine.yield()
  return mine
end)
coroutine.resume(parked)

owner = {}
notes = setmetatable({ [owner] = { "by its key" } }, { __mode = "k" })
weak = setmetatable({ cache }, { __mode = "v" })
chain = {}
for _ = 1, 5000 do chain = { next = chain } end

local function stop(kept)
  collectgarbage()
  collectgarbage()
  collectgarbage("stop")
  local live = collectgarbage("count") * 1024
  for _ = 1, 10 do weak[2] = {} end
  local all = collectgarbage("count") * 1024
  os.clock(live, all)
  return kept
end
print(string.format("%p %p %p %p", tick(), select(2, debug.getlocal(parked, 1, 1)), notes[owner], chain))
io.stdout:flush()
stop({ "an argument" })
collectgarbage("restart")
for i = 1, 1e5 do cache[i % 100] = { tostring(i) } end
