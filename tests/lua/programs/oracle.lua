-- Runs a script. Before each of its lines, prints what the debug library sees, as JSON, and then
-- calls os.clock, where the debugger stops.
local chain = {}

local function quoted(text)
  return '"' .. text:gsub('[%c"\\]', function(c) return ("\\u%04x"):format(c:byte()) end) .. '"'
end

local function list(items) return "[" .. table.concat(items, ",") .. "]" end

-- What has an identity is its address.
local function shown(value)
  local kind = type(value)
  if kind == "string" then return #value < 100 and '"' .. value .. '"' or "long" end
  if math.type(value) == "float" then return ("float %.17g"):format(value) end
  if kind == "userdata" then return kind end
  return (kind == "table" or kind == "function" or kind == "thread") and ("%p"):format(value)
    or tostring(value)
end

local function pair(name, value) return list{quoted(name), quoted(shown(value))} end

local function variables(thread, level, info)
  local found, contents = {}, {}
  level = level + (thread == coroutine.running() and 1 or 0)
  for direction = 1, -1, -2 do
    for i = 1, math.huge do
      local name, value = debug.getlocal(thread, level, i * direction)
      if not name or name == "(temporary)" then break end
      name = name == "(vararg)" and "vararg" .. i or name == "(C temporary)" and "slot" .. i or name
      found[#found + 1] = pair(name, value)
      if name == "subject" then
        for key, item in next, value do contents[#contents + 1] = pair(shown(key), item) end
      end
    end
  end
  for i = 1, info.nups do
    local name, value = debug.getupvalue(info.func, i)
    found[#found + 1] = pair((name == "" or name == "(no name)") and "upvalue" .. i or name, value)
  end
  return list(found), list(contents)
end

local function hook()
  if debug.getinfo(2, "S").source == debug.getinfo(1, "S").source then return end
  local running, frames = coroutine.running(), {}
  for i = #chain, 1, -1 do
    if coroutine.status(chain[i]) ~= "normal" then table.remove(chain, i) end
  end
  chain[#chain + 1] = running
  for i = #chain, 1, -1 do
    for level = chain[i] == running and 2 or 0, math.huge do
      local info = debug.getinfo(chain[i], level, "nSluft")
      if not info then break end
      local name = info.name ~= "?" and info.name ~= "integer index" and info.name
      frames[#frames + 1] = list{name and quoted(name) or "null", quoted(info.short_src),
        info.currentline, tostring(info.istailcall), variables(chain[i], level, info)}
    end
  end
  print("VIEW " .. list(frames))
  io.stdout:flush()
  os.clock()
end

local create, wrap = coroutine.create, coroutine.wrap
function coroutine.create(body)
  local made = create(body)
  debug.sethook(made, hook, "l")
  return made
end
function coroutine.wrap(body)
  local made = wrap(body)
  debug.sethook(select(2, debug.getupvalue(made, 1)), hook, "l")
  return made
end
local script = assert(loadfile(arg[1]))
debug.sethook(hook, "l")
script("first", 2)
