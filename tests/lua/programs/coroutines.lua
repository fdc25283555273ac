local function produce(limit, ...)
  for i = 1, limit do
    pcall(function()
      coroutine.yield(i)
      local again = i
    end)
  end
end
local function filter(source)
  return coroutine.wrap(function()
    while true do
      local _, item = coroutine.resume(source, 2, "more")
      coroutine.yield(item)
    end
  end)
end
local function deep(n)
  if n == 0 then return 0 end
  return 1 + coroutine.wrap(deep)(n - 1)
end
local function grow(n) return n == 0 and 0 or 1 + grow(n - 1) end
local next_item = filter(coroutine.create(produce))
while next_item() do
  deep(2)
end
coroutine.wrap(grow)(24)
