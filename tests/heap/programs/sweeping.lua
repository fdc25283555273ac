-- Stops while the collector has marked everything, and swept only a part.
kept = { {} }
collectgarbage("incremental")
if _VERSION == "Lua 5.4" then
  collectgarbage("incremental", 0, 1, 1)
else
  collectgarbage("param", "stepsize", 100)
  collectgarbage("param", "stepmul", 100)
end
collectgarbage()
collectgarbage("stop")
for _ = 1, 20000 do local _ = {} end
local witness = setmetatable({ {} }, { __mode = "v" })
repeat collectgarbage("step", 0) until not witness[1]
fresh = {}
os.clock()
