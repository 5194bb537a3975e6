-- Rushlight's 2D lighting for LÖVE. Lengths are pixels, y runs down, and angles are radians.
--
--   local scene = rushlight.new_scene("level.tmx")
--   local torch = scene:add_light({ position = { 40, 80 }, color = { 1, 0.6, 0.3 } })
--   function love.draw() scene:draw({ size = { 480, 270 } }) end
local ffi = require("ffi")
local here = (...):gsub("%.init$", "")
local files = require(here .. ".files")
local native = require(here .. ".native")
local Scene = require(here .. ".scene")
local values = require(here .. ".values")

local rushlight = {
  version = native.version,
  buffers = native.names("buffer_name"),
  settings = native.names("setting_key"),
}

local function load_options(fields)
  local named, rest = values.split(fields, "level", "confined")
  if next(rest) then native.fail("there is no option %q; there are level and confined", tostring(next(rest))) end
  local confined = values.expect("confined", named.confined or false, "boolean")
  local options = ffi.new("rush_load_options", ffi.sizeof("rush_load_options"), confined)
  return options, values.text("level", named.level or "")
end

--- Empty; or from a Tiled map, an LDtk project, a 2D scene file or "demo:dungeon".
---@param path? string A file of the game, or an absolute path.
---@param options? table Any of `level` and `confined`.
function rushlight.new_scene(path, options)
  if path == nil then return Scene.from(native.owned("scene", "scene_create")) end
  if path == "demo:dungeon" then return Scene.from(native.owned("scene", "scene_create_dungeon"), path, "") end
  local source, limits, level = files.to_read(path), load_options(options)
  return Scene.from(native.owned("scene", "scene_load_level", source, limits, level), source, level)
end

--- The levels of an LDtk project, without loading them.
---@param path string
function rushlight.list_levels(path)
  local function to_level(item) return values.load(item, "rush_flat_level") end
  return native.listed("file_level_list", "rush_flat_level", to_level, files.to_read(path))
end

return rushlight
