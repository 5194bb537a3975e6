-- The module, as a game uses it.
local rushlight = require("rushlight")

local tests = {}

local function same(actual, expected, tolerance)
  if type(expected) == "table" and not getmetatable(expected) then
    assert(#actual == #expected, ("expected %d items, got %d"):format(#expected, #actual))
    for key, value in pairs(expected) do same(actual[key], value, tolerance) end
  else
    local is_near = type(expected) == "number" and math.abs(actual - expected) <= (tolerance or 1e-6)
    assert(is_near or actual == expected, ("expected %s, got %s"):format(expected, actual))
  end
end

local function refused(cause, call, ...)
  local passed, message = pcall(call, ...)
  assert(not passed and message:find(cause, 1, true), ("expected %q, got %s"):format(cause, message))
end

local function same_to_one_level(actual, expected)
  same({ actual:getDimensions() }, { expected:getDimensions() })
  local a, b = actual:getString(), expected:getString()
  for place = 1, #b do
    if math.abs(a:byte(place) - b:byte(place)) > 1 then
      error(("byte %d is %d, not %d"):format(place - 1, a:byte(place), b:byte(place)))
    end
  end
end

local function drawn(width, height, draw)
  local canvas = love.graphics.newCanvas(width, height)
  canvas:renderTo(draw)
  return canvas
end

local function filled(width, height, ...)
  local data, color = love.image.newImageData(width, height), { ... }
  data:mapPixel(function() return unpack(color) end)
  return data
end

function tests.the_dungeon_comes_out_as_the_program_draws_it()
  local scene = rushlight.new_scene("demo:dungeon")
  same_to_one_level(drawn(480, 270, function() scene:draw() end):newImageData(), love.image.newImageData("native.png"))
  scene.look.upscale = 2
  scene:animate(2.5)
  local later = drawn(960, 540, function() scene:draw({ time = 2.5 }) end)
  same_to_one_level(later:newImageData(), love.image.newImageData("native-later.png"))
end

function tests.a_map_in_the_archive_is_read_with_all_that_it_says()
  local scene = rushlight.new_scene("samples/room.tmx")
  same_to_one_level(select(2, scene:render()), love.image.newImageData("native-room.png"))
  same(scene:view().size, { 64, 40 })
  same(scene:properties(), { ambient = 0.25 })
  local block, lamp = unpack(scene:objects(), 3)
  same(lamp, { id = "3", name = "lamp", type = "light", position = { 20.5, 20.5 }, properties = { radius = 40 } })
  assert(lamp.light == scene:lights()[1] and lamp.layer == scene:find_layer("lighting") and not lamp.sprite)
  same(block.outline, { points = { 16, 8, 25, 8, 25, 10, 16, 10 }, closed = true })
  local tileset = scene:tilesets()[1]
  assert(tileset.name == "tiles" and scene:find_layer("walls"):cell(4, 2) == tileset.tiles[1])

  lamp.light.radius = 17
  scene:save_lighting("lit/room.json")
  same(rushlight.new_scene("lit/room.json"):lights()[1].radius, 17)
end

function tests.a_level_is_chosen_by_name()
  local levels = rushlight.list_levels("samples/world.ldtk")
  assert(#levels == 2)
  same(rushlight.new_scene("samples/world.ldtk", { level = levels[2].name }):levels(), { levels[2] })
end

function tests.sprites_and_cells_are_drawn_where_they_are_put()
  local scene, art = rushlight.new_scene(), filled(2, 1, 1, 0, 0, 1)
  art:setPixel(1, 0, 0, 0, 1, 1)
  local tile = scene:add_tile({ sheet = scene:add_sheet({ color = art }) })
  local layer = scene:add_layer({ cell_size = { 2, 1 } })
  layer:set_cell(1, 0, tile, { horizontal = true })
  local sprite = scene:add_sprite({ tile = tile, tint = { 0.2, 1, 1 } })
  sprite.position = { 0, 1 }
  local _, picture = scene:render({ size = { 4, 2 } })
  same({ picture:getPixel(0, 0) }, { 0, 0, 0, 0 })
  same({ picture:getPixel(2, 0) }, { 0, 0, 1, 1 })
  same({ picture:getPixel(0, 1) }, { 0.2, 0, 0, 1 })
  same({ scene:buffer("albedo", { size = { 4, 2 } }):getPixel(3, 0) }, { 1, 0, 0, 1 })
  same({ layer:cell_at(3, 0.5) }, { 1, 0 })
  same({ layer:cell(1, 0) }, { tile, { horizontal = true, vertical = false }, 0 })
  refused("still used", tile.remove, tile)
end

function tests.fields_come_back_as_they_were_given()
  local scene = rushlight.new_scene()
  local sheet = scene:add_sheet({ color = "samples/tiles.png" })
  local frame = scene:add_tile({ sheet = sheet })
  local properties = { solid = true, open = false, cost = 2.5, note = "é" }
  for noun, fields in pairs({
    tile = { sheet = sheet, area = { 1, 2, 3, 4 }, shapes = { { points = { 0, 0, 2, 3 }, closed = false } },
      animation = { { tile = frame, seconds = 0.5 } }, properties = properties },
    layer = { name = "roof", draw_order = "by_y", blocking = { height = 3 }, grid = { orientation = "isometric" },
      properties = properties, lit = false },
    sprite = { tile = frame, flip = { vertical = true }, tint = { 0.2, 0.4, 0.6, 0.8 }, order = -2 },
    light = { type = "cone", flicker = 0.5, mask = 2 ^ 31 + 1, cast_shadows = false },
    occluder = { points = { 0, 0, 4, 0, 4, 4 }, blocking = { transmission = { 1, 0.5, 0 } } },
  }) do
    local part = scene["add_" .. noun](scene, fields)
    collectgarbage()
    for name, value in pairs(fields) do same(part[name], value) end
  end
  scene.look:set({ ambient = 0.5, palette = { { 0, 0, 0 }, { 1, 0.2, 0 } }, dither = "blue_noise" })
  same({ scene:setting("ambient"), scene:setting("palette"), scene:setting("dither") },
    { "0.5", "#000000,#ff3300", "blue_noise" })
  scene:set("shadows", false)
  same(scene.look.shadows, false)
end

function tests.light_above_one_reaches_a_canvas()
  local scene, view = rushlight.new_scene(), { size = { 32, 16 } }
  scene:add_light({ position = { 0.5, 0.5 }, radius = 40, color = { 1, 0.5, 0.25 }, intensity = 6 })
  local red = 6 * (1 - 0.5 ^ 2) ^ 2
  same({ select(2, scene:light_map(view)):getPixel(20, 0) }, { red, red / 2, red / 4, 1 }, 0.01)
  same({ scene:light_at(20.5, 0.5) }, { red, red / 2, red / 4 }, 0.01)

  local color = filled(32, 16, 0.4, 0.4, 0.4, 1)
  local art = drawn(32, 16, function() love.graphics.clear(0.4, 0.4, 0.4, 1) end)
  local lit = drawn(32, 16, function() scene:draw_lit(art, view) end):newImageData()
  same(lit:getPixel(20, 0), love.math.linearToGamma(love.math.gammaToLinear(0.4) * red), 1 / 255)
  same_to_one_level(lit, select(2, scene:relight(view, { color = color })))
end

function tests.mistakes_are_errors_that_say_what_is_wrong()
  local scene = rushlight.new_scene()
  local light = scene:add_light()
  for cause, fields in pairs({
    ['light has no field "light_mask"; it has type'] = { light_mask = 1 },
    ["radius: must be above 0"] = { radius = -1 },
    ['radius: must be a number, got "big"'] = { radius = "big" },
    ["position: must be 2 numbers"] = { position = { x = 1, y = 2 } },
    ["type: must be one of point, cone, directional"] = { type = "spot" },
    ["mask: must be a whole number"] = { mask = 0.5 },
  }) do
    refused(cause, light.set, light, fields)
  end
  same(light.radius, 128)
  refused("tile: must be a tile, got a light", scene.add_sprite, scene, { tile = light })
  refused("tint: must be from 0 to 1", scene.add_layer, scene, { tint = { 255, 0, 0 } })
  refused("another scene", scene.add_sprite, scene, { layer = rushlight.new_scene():add_layer() })
  refused("color: must be 4x4", scene.relight, scene, { size = { 4, 4 } }, { color = filled(2, 2, 1, 1, 1, 1) })
  refused("the game has no such file", rushlight.new_scene, "nowhere.tmx")
  scene:release()
  refused("destroyed", scene.render, scene)
  refused("destroyed", function() return light.radius end)
end

return tests
