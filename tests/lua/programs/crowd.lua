-- Prints Lua's own view of each coroutine, and stops in os.clock, two coroutines deep.
local all = {}
local function create(body)
  all[#all + 1] = coroutine.create(body)
  return all[#all]
end
local function serve(ticket)
  coroutine.yield(ticket)
end
for ticket = 1, 300 do
  coroutine.resume(create(serve), ticket)
end
coroutine.resume(create(function(odd)
  serve(odd * 2)
end), 21)
coroutine.resume(create(error), "failed")
coroutine.resume(create(function() end))
create(serve)

local function report()
  for _, each in ipairs(all) do
    local lines = {}
    for level = each == coroutine.running() and 1 or 0, 100 do
      local call = debug.getinfo(each, level, "l")
      lines[#lines + 1] = call and call.currentline > 0 and call.currentline or nil
    end
    print(("oracle %p %s %s"):format(each, coroutine.status(each), table.concat(lines, ",")))
  end
  io.stdout:flush()
  os.clock()
end
coroutine.resume(create(function()
  coroutine.resume(create(report))
end))
