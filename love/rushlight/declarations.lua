-- Declares the C headers to LuaJIT, and lists the fields of their structs and the words of their enums.
local ffi = require("ffi")

local text = require((...):match("(.*)%.") .. ".headers")
text = text:gsub("//[^\n]*", ""):gsub("\\\r?\n", ""):gsub("#[^\n]*", ""):gsub("RUSH_API ", "")

local declarations = { handles = {}, enums = {}, structs = {} }

-- A struct of one integer is laid out and passed as the integer is, and only calls with integers get compiled.
text = text:gsub("RUSH_HANDLE%(([%w_]+)%)", function(name)
  declarations.handles[name] = true
  return "typedef uint64_t " .. name
end)
ffi.cdef(text)

-- RUSH_ORDER_BY_Y is the word "by_y".
for name, body in text:gmatch("typedef int32_t ([%w_]+);%s*enum (%b{})") do
  local words = {}
  for word in body:gmatch("RUSH_%u+_([%w_]+)") do words[#words + 1] = word:lower() end
  declarations.enums[name] = words
end

-- A struct's slots are listed in order and by name. The count of an array is part of that array's slot.
for name, body in text:gmatch("typedef struct ([%w_]+) (%b{})") do
  local slots = {}
  for base, field, length in body:gmatch("([%w_]+)%** ([%w_]+)%[?(%d*)%]?;") do
    if field:find("_count$") then
      slots[#slots].count = field
    elseif field ~= "struct_size" then
      slots[#slots + 1] = { name = field, base = base, length = tonumber(length) }
    end
  end
  local by_name = {}
  for _, slot in ipairs(slots) do by_name[slot.name] = slot end
  declarations.structs[name] = { slots = slots, by_name = by_name }
end

return declarations
