local function counter(step)
  local count = 0
  return function()
    count = count + step
    return count
  end
end
function sum(first, ...)
  local rest = select("#", ...)
  if rest == 0 then return first end
  return first + sum(...)
end
local function finish(n, ...) if n > 0 then return finish(n - 1, n, ...) end return ... end
local Stack = {}
Stack.__index = Stack
function Stack:push(item)
  self[#self + 1] = item
end
local tick = counter(2.5)
tick()
sum(1, 2, -3)
finish(2)
setmetatable({}, Stack):push("top")
local handlers = {tick, on = {tick = tick}}
handlers[1]()
handlers.on.tick()
local key = "tick"
handlers.on[key]()
;(key and tick or sum)()
do
  local key = math.mininteger
  local subject = {1, nil, 3, nil, 5, name = "x", [2.5] = true, [false] = -0.0, [tick] = Stack}
  subject[#subject + 1] = ("long"):rep(40)
  subject.name, subject[1] = nil, nil
  for i = 7, 12 do subject[i] = 1 / i end
  subject[12], subject[11] = nil, nil
  key = #subject
  key = io.stdout
end
for index, word in function(_, last) if last < 2 then return last + 1, "w" end end, nil, 0 do
  if index == 1 then goto continue end
  word = word .. index
  ::continue::
end
table.sort({3, 1, 2}, function(a, b)
  return a < b
end)
string.gsub("ab", ".", function(letter) return letter:upper() end)
load("local a = ...\nreturn a")(1)
load("return 1", "=named")()
load(string.dump(function(callback) callback() end, true))(tick)
local _ENV = {tick = tick}
local function sandboxed() return (tick()) end
sandboxed()
