-- Lua values to and from the fields of C structs. A wrong one is an error that names its field.
local ffi = require("ffi")
local here = (...):match("(.*)%.")
local declarations = require(here .. ".declarations")
local fail = require(here .. ".native").fail

local values = {}

-- What a struct points to must live as long as it does.
local anchors = setmetatable({}, { __mode = "k" })

local function keep(root, thing)
  anchors[root] = { thing, anchors[root] }
  return thing
end

local function shown(value)
  return type(value) == "string" and ("%q"):format(value) or tostring(value)
end

function values.expect(name, value, kind)
  if type(value) ~= kind then fail("%s: must be a %s, got %s", name, kind, shown(value)) end
  return value
end
local expect = values.expect

function values.text(name, value)
  if expect(name, value, "string"):find("%z") then fail("%s: holds a null character", name) end
  return value
end

-- The `bit` library gives a mask with its top bit set as a negative number.
local integer_ranges = { int32_t = { -2 ^ 31, 2 ^ 31 - 1 }, uint32_t = { -2 ^ 31, 2 ^ 32 - 1 } }

function values.number(name, value, base)
  expect(name, value, "number")
  local range = integer_ranges[base]
  if range and (value % 1 ~= 0 or value < range[1] or value > range[2]) then
    fail("%s: must be a whole number in range, got %s", name, value)
  end
  return base == "uint32_t" and value % 2 ^ 32 or value
end

--- Colours in bytes go from 0 to 1, as all of LÖVE's do. Alpha may be left out.
local function store_color(bytes, name, color)
  if #expect(name, color, "table") < 3 or #color > 4 then fail("%s: must be 3 or 4 numbers, got %d", name, #color) end
  for index = 1, 4 do
    local share = expect(name, color[index] or 1, "number")
    if share ~= math.min(math.max(share, 0), 1) then fail("%s: must be from 0 to 1, got %s", name, share) end
    bytes[index - 1] = math.floor(share * 255 + 0.5)
  end
end

local function load_color(bytes)
  return { bytes[0] / 255, bytes[1] / 255, bytes[2] / 255, bytes[3] / 255 }
end

--- An ImageData of bytes, or the name of an image in the game.
function values.image_data(name, value)
  local data = type(value) == "string" and love.image.newImageData(value) or value
  if type(data) ~= "userdata" or not data.typeOf or not data:typeOf("ImageData") or data:getFormat() ~= "rgba8" then
    fail("%s: must be an ImageData in the format rgba8, or the name of an image with 8 bits a channel", name)
  end
  return data
end

local property_types = { boolean = 0, number = 1, string = 2 }

--- A C array and its length. It lasts as long as `properties` is left alone.
function values.to_properties(properties)
  local names = {}
  for name in pairs(expect("properties", properties, "table")) do
    names[#names + 1] = values.text("a property's name", name)
  end
  local items = ffi.new("rush_flat_property[?]", #names)
  for index, name in ipairs(names) do
    local item, value = items[index - 1], properties[name]
    item.name = name
    item.type = property_types[type(value)] or fail("properties.%s: must be a boolean, a number or a string", name)
    item.flag, item.number = value == true, type(value) == "number" and value or 0
    item.text = type(value) == "string" and values.text(name, value) or ""
  end
  return items, #names
end

--- Sets `properties[NAME]` from one item of such an array.
function values.add_property(properties, item)
  properties[ffi.string(item.name)] = ({ item.flag, item.number, ffi.string(item.text) })[item.type + 1]
end

local item_defaults = { rush_flat_outline = { closed = true }, rush_flat_animation_step = { seconds = 0.1 } }

local store_fields

--- Points are x1, y1, x2, y2 and so on, as LÖVE's are.
local function to_array(slot, list, scene, root)
  if slot.base == "rush_flat_property" then return values.to_properties(keep(root, list)) end
  local count = #expect(slot.name, list, "table")
  local items = ffi.new(slot.base .. "[?]", slot.base == "uint8_t" and 4 * count or count)
  for index, item in ipairs(list) do
    if slot.base == "float" then
      items[index - 1] = expect(slot.name, item, "number")
    elseif slot.base == "uint8_t" then
      store_color(items + 4 * (index - 1), slot.name, item)
    else
      store_fields(items[index - 1], slot.base, item_defaults[slot.base], scene, root)
      store_fields(items[index - 1], slot.base, expect(slot.name, item, "table"), scene, root)
    end
  end
  if slot.base == "float" and count % 2 ~= 0 then fail("%s: must be pairs of numbers, got %d", slot.name, count) end
  return items, slot.base == "float" and count / 2 or count
end

local function to_choice(slot, word)
  local words = declarations.enums[slot.base]
  for index = 1, #words do
    if words[index] == word then return index - 1 end
  end
  fail("%s: must be one of %s, got %s", slot.name, table.concat(words, ", "), shown(word))
end

--- False stands for no part.
function values.handle(name, base, part, scene)
  if not part then return 0 end
  if type(part) ~= "table" or rawget(part, "_type") ~= base then
    fail("%s: must be a %s, got %s", name, base:match("[^_]*$"), shown(part))
  end
  if part._scene ~= scene then fail("%s: belongs to another scene", name) end
  return part._id
end

local function store_slot(desc, slot, value, scene, root)
  local name, base = slot.name, slot.base
  if slot.count then
    local items, count = to_array(slot, value, scene, root)
    desc[name], desc[slot.count] = keep(root, items), count
  elseif base == "uint8_t" then
    store_color(desc[name], name, value)
  elseif slot.length then
    if type(value) ~= "table" or #value ~= slot.length then fail("%s: must be %d numbers", name, slot.length) end
    for index = 1, slot.length do desc[name][index - 1] = values.number(name, value[index], base) end
  elseif base == "rush_image" or base == "rush_pixels" then
    local data, image = keep(root, values.image_data(name, value)), desc[name]
    image.data, image.size[0], image.size[1] = data:getFFIPointer(), data:getDimensions()
    if base == "rush_image" then image.channels = 4 end
  elseif declarations.structs[base] then
    store_fields(desc[name], base, expect(name, value, "table"), scene, root)
  elseif declarations.handles[base] then
    desc[name] = values.handle(name, base, value, scene)
  elseif declarations.enums[base] then
    desc[name] = to_choice(slot, value)
  elseif base == "char" then
    desc[name] = keep(root, values.text(name, value))
  elseif base == "bool" then
    desc[name] = expect(name, value, "boolean")
  else
    desc[name] = values.number(name, value, base)
  end
end

function values.slot(struct, name)
  local layout = declarations.structs[struct]
  if layout.by_name[name] then return layout.by_name[name] end
  local names = {}
  for index, slot in ipairs(layout.slots) do names[index] = slot.name end
  local noun = struct:gsub("^rush_flat_", ""):gsub("_desc$", ""):gsub("_", " ")
  fail("%s has no field %s; it has %s", noun, shown(name), table.concat(names, ", "))
end

function store_fields(desc, struct, fields, scene, root)
  for name, value in pairs(fields) do store_slot(desc, values.slot(struct, name), value, scene, root) end
end

--- Sets some fields of a C struct, and of the structs in it. The others stay.
function values.store(desc, struct, fields, scene)
  store_fields(desc, struct, expect("the fields", fields, "table"), scene, desc)
  return desc
end

local function from_array(slot, items, count, scene)
  local list = {}
  for index = 0, (slot.base == "float" and 2 * count or count) - 1 do
    if slot.base == "rush_flat_property" then
      values.add_property(list, items[index])
    elseif slot.base == "uint8_t" then
      list[index + 1] = load_color(items + 4 * index)
    else
      list[index + 1] = slot.base == "float" and items[index] or values.load(items[index], slot.base, scene)
    end
  end
  return list
end

function values.load_slot(desc, slot, scene)
  local value, base = desc[slot.name], slot.base
  if slot.count then return from_array(slot, value, tonumber(desc[slot.count]), scene) end
  if base == "uint8_t" then return load_color(value) end
  if slot.length then
    local numbers = {}
    for index = 1, slot.length do numbers[index] = value[index - 1] end
    return numbers
  end
  if declarations.structs[base] then return values.load(value, base, scene) end
  if declarations.handles[base] then return scene:_part(base, value) end
  if declarations.enums[base] then return declarations.enums[base][value + 1] end
  return base == "char" and ffi.string(value) or value
end

--- A whole C struct as a table.
function values.load(desc, struct, scene)
  local fields = {}
  for _, slot in ipairs(declarations.structs[struct].slots) do
    fields[slot.name] = values.load_slot(desc, slot, scene)
  end
  return fields
end

--- The fields in two tables: those that are named, and the rest.
function values.split(fields, ...)
  local named, rest = {}, {}
  for name, value in pairs(expect("the fields", fields or {}, "table")) do rest[name] = value end
  for _, name in ipairs({ ... }) do named[name], rest[name] = rest[name], nil end
  return named, rest
end

return values
