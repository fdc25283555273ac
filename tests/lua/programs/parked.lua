-- Stops in os.clock, two coroutines deep, beside one that is suspended and one that failed.
timezone = "ours"
config = {name = "demo", sizes = {10, 20, [100] = "far"}, ["two words"] = 2, [1.5] = "x", [true] = 0}

local function wait(ticket)
  local doubled = ticket * 2
  coroutine.yield(doubled)
end
local parked, failed = coroutine.create(wait), coroutine.create(function(divisor)
  return 1 // divisor
end)
coroutine.resume(parked, 21)
coroutine.resume(failed, 0)

local function measure(account, ...)
  local limit = 7
  os.clock()
  print("limit", limit, account.balance)
end
local function inner()
  measure(setmetatable({balance = 100}, {__name = "Account"}), "extra", nil)
end
coroutine.wrap(function()
  assert(coroutine.resume(coroutine.create(inner)))
end)()
