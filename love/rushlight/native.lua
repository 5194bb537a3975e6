-- The C library: `native.call.light_add(...)` calls rush_flat_light_add, and raises its error.
local ffi = require("ffi")
local here = (...):match("(.*)%.")
require(here .. ".declarations")

local native = {}

function native.fail(format, ...)
  error("rushlight: " .. format:format(...), 0)
end

--- The module's own folder, then that of the game's archive or program, then wherever the system looks.
local function library_folders()
  local source = debug.getinfo(1, "S").source:sub(2)
  local root = love.filesystem.getRealDirectory(source)
  local own = ((root and root .. "/" or "") .. source):match(".*[/\\]") or "./"
  return { own, love.filesystem.getSourceBaseDirectory() .. "/", "" }
end

local function open_library()
  local pattern = ({ Windows = "%s.dll", OSX = "lib%s.dylib" })[ffi.os] or "lib%s.so"
  local reasons = {}
  for _, folder in ipairs(library_folders()) do
    for _, name in ipairs({ "rushlight-flat", "rushlight-flat-core" }) do
      local opened, result = pcall(ffi.load, folder .. pattern:format(name))
      if opened then return result end
      reasons[#reasons + 1] = result
    end
  end
  native.fail("cannot load %s; put it in the module's folder, or beside the game's .love file\n%s",
    pattern:format("rushlight-flat"), table.concat(reasons, "\n"))
end

local library = open_library()
native.version = ffi.string(library.rush_version())

local function find(name)
  local found, result = pcall(function() return library["rush_flat_" .. name] end)
  if not found then
    native.fail("this library has no rush_flat_%s; files need rushlight-flat, not its core", name)
  end
  return result
end

native.call = setmetatable({}, {
  __index = function(known, name)
    local call = find(name)
    known[name] = function(...)
      if call(...) ~= 0 then native.fail("%s", ffi.string(library.rush_last_error())) end
    end
    return known[name]
  end,
})

local types = setmetatable({}, {
  __index = function(known, name)
    known[name] = ffi.typeof("rush_flat_" .. name)
    return known[name]
  end,
})

--- A descriptor that is zero but for its size.
function native.sized(name)
  local desc = types[name]()
  desc.struct_size = ffi.sizeof(desc)
  return desc
end

local handle_box = ffi.typeof("uint64_t[1]")

--- Calls a function with one more argument, through which it gives a handle. Returns the box that holds that.
function native.made(name, ...)
  local box, arguments = handle_box(), { ... }
  arguments[#arguments + 1] = box
  native.call[name](unpack(arguments))
  return box
end

--- A new scene or renderer in a box, which destroys it when collected.
function native.owned(noun, maker, ...)
  local destroy = find(noun .. "_destroy")
  return ffi.gc(native.made(maker, ...), function(box) destroy(box[0]) end)
end

--- All that a _list function gives, each through `convert(item, index)`, with C's index.
function native.listed(name, item_type, convert, ...)
  local count, arguments, last = ffi.new("size_t[1]"), { ... }, select("#", ...)
  arguments[last + 2], arguments[last + 3] = 0, count
  native.call[name](unpack(arguments, 1, last + 3))
  local items = ffi.new(item_type .. "[?]", count[0])
  arguments[last + 1], arguments[last + 2] = items, count[0]
  native.call[name](unpack(arguments, 1, last + 3))
  local list = {}
  for index = 0, math.min(tonumber(count[0]), tonumber(arguments[last + 2])) - 1 do
    list[index + 1] = convert(items[index], index)
  end
  return list
end

--- The names that a function gives in turn.
function native.names(name)
  local give, names = find(name), {}
  while give(#names) ~= nil do names[#names + 1] = ffi.string(give(#names)) end
  return names
end

return native
