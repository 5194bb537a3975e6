-- The parts of a scene. Their fields are read from the scene and written to it.
local ffi = require("ffi")
local here = (...):match("(.*)%.")
local native = require(here .. ".native")
local values = require(here .. ".values")
local call, fail = native.call, native.fail

local parts = {}

local Part = {}

function Part:_fetch()
  local desc = native.sized(self._noun .. "_desc")
  call[self._noun .. "_get"](self._scene._handle, self._id, desc)
  return desc
end

function Part:_read(name)
  return values.load_slot(self:_fetch(), values.slot(self._type .. "_desc", name), self._scene)
end

--- Sets several fields in one edit.
---@param fields table
function Part:set(fields)
  local desc = values.store(self:_fetch(), self._type .. "_desc", fields, self._scene)
  call[self._noun .. "_set"](self._scene._handle, self._id, desc)
end

--- A layer takes its cells and sprites with it. It is an error while something else uses the part.
function Part:remove()
  call[self._noun .. "_remove"](self._scene._handle, self._id)
end

local Sheet, Tile, Layer, Look = {}, {}, {}, {}

function Sheet._fetch()
  fail("a sheet cannot be read or changed once it is added; add another")
end

function Tile.set()
  fail("a tile does not change once it is added; add another")
end

-- C keeps a layer's properties apart from its descriptor.

function Layer:_read(name)
  if name ~= "properties" then return Part._read(self, name) end
  return parts.properties("layer_property_list", self._scene._handle, self._id)
end

function Layer:set(fields)
  local apart, rest = values.split(fields, "properties")
  local items, count = values.to_properties(apart.properties or {})
  Part.set(self, rest)
  if apart.properties then call.layer_set_properties(self._scene._handle, self._id, items, count) end
end

local function cell_index(column, row)
  return values.number("column", column, "int32_t"), values.number("row", row, "int32_t")
end

--- The tile in a cell, or nil; then its flip and its turns.
function Layer:cell(column, row)
  local cell = ffi.new("rush_flat_cell")
  column, row = cell_index(column, row)
  call.cell_get_with(self._scene._handle, self._id, column, row, cell)
  local fields = values.load(cell, "rush_flat_cell", self._scene)
  return fields.tile, fields.flip, fields.turns
end

--- No tile empties the cell. Columns and rows count from 0, as in the editors, and may be negative.
---@param flip? table
---@param turns? integer
function Layer:set_cell(column, row, tile, flip, turns)
  local fields = { tile = tile, flip = flip, turns = turns }
  column, row = cell_index(column, row)
  call.cell_set_with(self._scene._handle, self._id, column, row,
    values.store(ffi.new("rush_flat_cell"), "rush_flat_cell", fields, self._scene))
end

--- The column and row at a point of the world.
function Layer:cell_at(x, y)
  local index = ffi.new("int32_t[2]")
  call.cell_at(self._scene._handle, self._id, values.number("x", x), values.number("y", y), index)
  return index[0], index[1]
end

function Layer:cell_center(column, row)
  local point = ffi.new("float[2]")
  column, row = cell_index(column, row)
  call.cell_center(self._scene._handle, self._id, column, row, point)
  return point[0], point[1]
end

function Look:_fetch()
  local desc = native.sized("look_desc")
  call.look_get(self._scene._handle, desc)
  return desc
end

function Look:set(fields)
  local apart, rest = values.split(fields, "ambient")
  local ambient, desc = apart.ambient, self:_fetch()
  if ambient ~= nil then
    desc.automatic_ambient = false
    rest.ambient = type(ambient) == "number" and { ambient, ambient, ambient } or ambient
  end
  call.look_set(self._scene._handle, values.store(desc, "rush_flat_look_desc", rest, self._scene))
end

local own_methods = { sheet = Sheet, tile = Tile, layer = Layer, look = Look }
local no_methods = {}

local metatable = {
  __index = function(part, name)
    local method = (own_methods[part._noun] or no_methods)[name] or Part[name]
    return method or part:_read(name)
  end,
  __newindex = function(part, name, value) part:set({ [name] = value or false }) end,
  __tostring = function(part) return "a " .. part._noun end,
}

--- `struct` is the C type of its handle.
function parts.new(scene, struct, id)
  return setmetatable({ _scene = scene, _type = struct, _noun = struct:match("[^_]*$"), _id = id }, metatable)
end

--- What a C function lists, as a table by name.
function parts.properties(lister, ...)
  local properties = {}
  native.listed(lister, "rush_flat_property", function(item) values.add_property(properties, item) end, ...)
  return properties
end

return parts
