-- Does the same work round after round; with `trace`, prints what debug.sethook sees of one.
Account = {}
function Account.deposit(self, amount)
  self.total = (self.total or 0) + amount
  return self
end
local function factorial(n)
  if n < 2 then
    return 1 -- bottom
  end
  return n * factorial(n - 1)
end
local function count(...)
  local n = select("#", ...)
  return n
end
local function last(n)
  return count(n, n)
end
local function fail(depth)
  if depth == 0 then
    error("empty shelf") -- raises
  end
  fail(depth - 1)
end
local function squares(limit)
  for number = 1, limit do
    coroutine.yield(number * number)
  end
end
local indexed = setmetatable({}, {__index = function(_, key)
  return key
end})
local function work(wrap)
  local account = Account.deposit({}, 1) -- begins
  factorial(3)
  count(last(1), factorial(1))
  local next_square = wrap(squares)
  local sum = next_square(2) + next_square()
  pcall(fail, 1)
  table.sort({2, 1}, function(a, b)
    return a < b -- compares
  end)
  local i = 0
  while i < 2 do i = i + 1 end
  return indexed.key, account, sum -- ends
end

local function depth()
  local level = 3
  while debug.getinfo(level, "l") do level = level + 1 end
  return coroutine.isyieldable() and 0 or level
end
local function see(event, line)
  local info = debug.getinfo(2, "nS")
  if info.short_src == "rounds.lua" and info.linedefined > 0 and info.linedefined < 48 then
    print(event, line or info.linedefined, depth(), info.name or "")
  end
end
local function traced_wrap(body)
  return coroutine.wrap(function(...)
    debug.sethook(see, "cl")
    body(...)
  end)
end

if arg[1] == "trace" then
  debug.sethook(see, "cl")
  work(traced_wrap)
  debug.sethook()
elseif arg[1] == "escapes" then
  print(pcall(fail, 1))
  print(coroutine.resume(coroutine.create(fail), 0))
  print(pcall(coroutine.wrap(fail), 0))
  print(load("return return"))
  coroutine.wrap(function(t) return t.absent.field end)({}) -- escapes
elseif arg[1] == "hooks" then
  debug.sethook(function() end, "", 1000)
  factorial(1)
  debug.sethook()
  factorial(1)
else
  for _ = 1, 1000 do
    os.clock()
    work(coroutine.wrap)
  end
end
