local function add(a, ...) return a + select("#", ...) end
local function last(n) if n > 0 then return last(n - 1) end return add end
local function grow(n) return n > 0 and 1 + grow(n - 1) or 0 end
local source = coroutine.wrap(function() while true do coroutine.yield(last(1)(1, 2)) end end)
os.clock()
source()
pcall(error)
coroutine.wrap(grow)(20)
source()
os.exit()
