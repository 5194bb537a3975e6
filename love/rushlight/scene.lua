-- A 2D scene with its renderer.
local ffi = require("ffi")
local here = (...):match("(.*)%.")
local drawing = require(here .. ".drawing")
local files = require(here .. ".files")
local native = require(here .. ".native")
local parts = require(here .. ".parts")
local values = require(here .. ".values")
local call = native.call

local Scene = setmetatable({}, { __index = drawing })
local metatable = { __index = Scene }

--- `box` owns its handle. `source` and `level` are what it was loaded from, if anything.
function Scene.from(box, source, level)
  local scene = setmetatable({
    _box = box,
    _handle = box[0],
    _renderer = native.owned("renderer", "renderer_create"),
    _source = source,
    _level = level,
    _parts = setmetatable({}, { __mode = "v" }),
    _targets = {},
  }, metatable)
  scene.look = parts.new(scene, "rush_flat_look", 0)
  return scene
end

--- A handle has one table, so that parts can be compared and used as keys.
function Scene:_part(struct, id)
  if id == 0 then return nil end
  local key = struct .. tostring(id)
  local part = self._parts[key] or parts.new(self, struct, id)
  self._parts[key] = part
  return part
end

--- Frees it now, and not when it is collected. Using it afterwards is an error.
function Scene:release()
  if not self._targets then return end
  call.scene_destroy(ffi.gc(self._box, nil)[0])
  call.renderer_destroy(ffi.gc(self._renderer, nil)[0])
  self._targets = nil
end

local function describe(scene, noun, fields)
  local desc = native.sized(noun .. "_desc")
  call[noun .. "_defaults"](desc)
  return values.store(desc, "rush_flat_" .. noun .. "_desc", fields or {}, scene)
end

local function made_part(scene, noun, maker, ...)
  return scene:_part("rush_flat_" .. noun, native.made(maker, scene._handle, ...)[0])
end

-- scene:add_light(fields) and scene:lights(), and the same for each other kind of part.
for _, noun in ipairs({ "sheet", "tile", "layer", "sprite", "light", "occluder" }) do
  local struct, adder = "rush_flat_" .. noun, noun == "tile" and "tile_add_with" or noun .. "_add"
  Scene["add_" .. noun] = function(scene, fields)
    return made_part(scene, noun, adder, describe(scene, noun, fields))
  end
  Scene[noun .. "s"] = function(scene)
    return native.listed(noun .. "_list", struct, function(id) return scene:_part(struct, id) end, scene._handle)
  end
end

local add_bare_layer = Scene.add_layer

function Scene:add_layer(fields)
  local apart, rest = values.split(fields, "properties")
  values.to_properties(apart.properties or {}) -- A wrong one must add no layer.
  local layer = add_bare_layer(self, rest)
  layer:set(apart)
  return layer
end

--- Reads an image, with `name_n` or `name_normal` and `name_emission` if they lie beside it.
---@param path string
---@param fields? table Any of `bevel`, `green_down` and `red_left`.
function Scene:load_sheet(path, fields)
  return made_part(self, "sheet", "sheet_load_with", files.to_read(path), describe(self, "sheet", fields))
end

--- By its name, or as "LEVEL/NAME" where several levels have one.
---@param name string
function Scene:find_layer(name)
  return made_part(self, "layer", "layer_find", values.text("name", name))
end

--- Changes a setting, by the key and the text of the command line.
---@param key string
---@param value string|number|boolean
function Scene:set(key, value)
  call.setting_set(self._handle, values.text("key", key), values.text(key, tostring(value)))
end

---@param key string
function Scene:setting(key)
  local value = ffi.new("const char*[1]")
  call.setting_get(self._handle, values.text("key", key), value)
  return ffi.string(value[0])
end

--- The linear red, green and blue light on flat ground at a point.
---@param fields? table Any of `mask`, `time` and the sprite whose shadow it is `ignoring`.
function Scene:light_at(x, y, fields)
  local probe, color = native.sized("probe"), ffi.new("float[3]")
  call.probe_defaults(probe)
  probe.position[0], probe.position[1] = values.number("x", x), values.number("y", y)
  call.light_at_probe(self._handle, values.store(probe, "rush_flat_probe", fields or {}, self), color)
  return color[0], color[1], color[2]
end

-- What its file said. Each call gives new tables.

--- The file's own, or else the whole map.
function Scene:view()
  local view = native.sized("view")
  call.scene_view(self._handle, view)
  return values.load(view, "rush_flat_view", self)
end

function Scene:properties()
  return parts.properties("map_property_list", self._handle)
end

function Scene:objects()
  local desc = native.sized("map_object_desc")
  return native.listed("map_object_list", "rush_flat_map_object", function(_, index)
    call.map_object_get(self._handle, index, desc)
    local object = values.load(desc, "rush_flat_map_object_desc", self)
    object.properties = parts.properties("map_object_property_list", self._handle, index)
    return object
  end, self._handle)
end

--- Each has a `name`, and `tiles` by their numbers in the editor.
function Scene:tilesets()
  return native.listed("tileset_list", "const char*", function(name, index)
    local tiles = {}
    native.listed("tileset_tile_list", "rush_flat_numbered_tile", function(item)
      tiles[item.number] = self:_part("rush_flat_tile", item.tile)
    end, self._handle, index)
    return { name = ffi.string(name), tiles = tiles }
  end, self._handle)
end

--- Those of an LDtk project that were loaded.
function Scene:levels()
  local function to_level(item) return values.load(item, "rush_flat_level") end
  return native.listed("level_list", "rush_flat_level", to_level, self._handle)
end

--- The real paths of its own file, and of all that it names.
function Scene:files()
  return native.listed("file_list", "const char*", function(path) return ffi.string(path) end, self._handle)
end

--- Puts a demo's creatures and lights where they are at that time.
---@param seconds number
function Scene:animate(seconds)
  call.scene_animate(self._handle, values.number("seconds", seconds))
end

--- Writes a 2D scene file that is the scene's own file with the lights and settings as they are now.
---@param path string
function Scene:save_lighting(path)
  if not self._source then native.fail("only a scene that came from a file can save its lighting") end
  call.lighting_save(self._handle, self._source, files.to_write(path), self._level)
end

return Scene
