-- The crypt and its rules.
local rushlight = require("rushlight")
local add_art = require("art")

-- # is a wall, P a pillar, B a brazier, s a shade and @ the player.
local plan = {
  "##################################",
  "#..........####..................#",
  "#..........####...P...P...P......#",
  "#..P....P........................#",
  "#.....B.....................s.B..#",
  "#..P....P..####...P...P...P......#",
  "#..@.......####..................#",
  "#..........##########..###########",
  "####..###############..###########",
  "####..########.............##....#",
  "#.........####..P.......P..##..B.#",
  "#.........####.......B.....##....#",
  "#...###..........................#",
  "#...###.....................s....#",
  "#.B......s####..P.......P..##..P.#",
  "#.........####......s......##....#",
  "##################################",
}
local cell, view_width, view_height = 16, 320, 180
local walking_speed, shade_speed = 64, 36 -- In pixels a second.
local body_radius, sidestep, shade_sight = 4, 8, 150

-- Every light reaches the art, whose mask is 1. Only those that have the next bit too can hold a shade back.
local harmless, harmful = 1, 2
local painful_light, dazed_seconds = 0.25, 0.6

local Game = {}
Game.__index = Game

function Game:stand(figure, x, y, fields)
  local _, _, width, height = unpack(figure.area)
  local sprite = self.scene:add_sprite({
    tile = figure, layer = self.things, position = { x, y }, pivot = { width / 2, height - 2 }, upright = true,
  })
  sprite:set(fields or {})
  return { sprite = sprite, x = x, y = y }
end

function Game:furnish(mark, x, y)
  if mark == "P" then
    table.insert(self.obstacles, self:stand(self.art.pillar.still, x, y, { footprint = { 11, 6 } }))
  elseif mark == "B" then
    table.insert(self.braziers, self:stand(self.art.brazier.still, x, y))
    table.insert(self.obstacles, self.braziers[#self.braziers])
  elseif mark == "s" then
    table.insert(self.shades, self:stand(self.art.shade.moving, x, y, { footprint = { 7, 4 }, animation_start = x }))
  elseif mark == "@" then
    self.player = self:stand(self.art.hero.still, x, y, { footprint = { 7, 4 }, blocking = { height = 12 } })
  end
end

function Game.new()
  local scene = rushlight.new_scene()
  local self = setmetatable({
    scene = scene, art = add_art(scene), braziers = {}, obstacles = {}, shades = {}, lit = 0, time = 0, aim = 0,
  }, Game)
  scene.look:set({
    ambient = { 0.05, 0.055, 0.1 }, bounce = 1, emission_glow = 1, wall_depth = 16, upscale = 3, smooth_scroll = true,
  })
  local floor = scene:add_layer({ name = "floor" })
  self.walls = scene:add_layer({ name = "walls", casts = "box" })
  self.things = scene:add_layer({ name = "things", draw_order = "by_y" })

  local random = love.math.newRandomGenerator(1)
  for row, marks in ipairs(plan) do
    for column, mark in marks:gmatch("()(.)") do
      local below = (plan[row + 1] or marks):sub(column, column)
      local tiles = mark ~= "#" and self.art.floor or below == "#" and self.art.wall_top or self.art.wall_face
      local layer = mark == "#" and self.walls or floor
      layer:set_cell(column - 1, row - 1, tiles[random:random(#tiles)])
      self:furnish(mark, floor:cell_center(column - 1, row - 1))
    end
  end

  self.halo = scene:add_light({
    radius = 44, color = { 1, 0.8, 0.5 }, intensity = 0.9, height = 10, softness = 2, mask = harmless,
  })
  self.lantern = scene:add_light({
    type = "cone", radius = 150, color = { 1, 0.88, 0.62 }, intensity = 2.6, radial_falloff = 2, height = 9,
    spread = math.rad(60), cone_softness = 0.6, softness = 2, glow = 0.02,
  })
  self.camera = { x = self.player.x, y = self.player.y }
  self:update(0, 0, 0)
  return self
end

local function distance(a, b)
  return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2)
end

function Game:is_free(x, y)
  for corner_x = x - body_radius, x + body_radius, 2 * body_radius do
    for corner_y = y - body_radius, y + body_radius, 2 * body_radius do
      if self.walls:cell(self.walls:cell_at(corner_x, corner_y)) then return false end
    end
  end
  for _, obstacle in ipairs(self.obstacles) do
    if distance(obstacle, { x = x, y = y }) < 2 * body_radius then return false end
  end
  return true
end

--- A body steps round a corner that it nearly clears. Each axis is tried alone, so that it slides along a wall.
function Game:move(body, angle, length)
  local right, down = math.cos(angle) * length, math.sin(angle) * length
  for _, side in ipairs({ 0, 1, -1 }) do
    local aside_x, aside_y = -math.sin(angle) * side, math.cos(angle) * side
    if self:is_free(body.x + right + aside_x * sidestep, body.y + down + aside_y * sidestep) then
      right, down = right + aside_x * math.abs(length), down + aside_y * math.abs(length)
      break
    end
  end
  if self:is_free(body.x + right, body.y) then body.x = body.x + right end
  if self:is_free(body.x, body.y + down) then body.y = body.y + down end
  body.sprite.position = { body.x, body.y }
end

function Game:walk(seconds, right, down)
  local player, walking = self.player, right ~= 0 or down ~= 0
  if walking then
    local heading = math.atan2(down, right)
    self:move(player, heading, walking_speed * seconds)
    self.aim = self.aim + ((heading - self.aim + math.pi) % (2 * math.pi) - math.pi) * math.min(12 * seconds, 1)
  end
  if right ~= 0 then player.sprite.flip = { horizontal = right < 0 } end
  player.sprite.tile = walking and self.art.hero.moving or self.art.hero.still
  self.halo.position = { player.x, player.y }
  self.lantern:set({ position = { player.x, player.y }, angle = self.aim })
end

function Game:kindle(brazier)
  brazier.fire = self.scene:add_light({
    position = { brazier.x, brazier.y - 2 }, radius = 140, color = { 1, 0.52, 0.2 }, intensity = 4.5,
    radial_falloff = 8, height = 16, softness = 3, glow = 0.012, flicker = 0.15,
  })
  self:stand(self.art.flame.moving, brazier.x, brazier.y + 0.1, { pivot = { 4, 12 } })
  self.lit = self.lit + 1
  if self.lit == #self.braziers then self.ending = "won" end
end

function Game:haunt(shade, seconds)
  local light = self.scene:light_at(shade.x, shade.y, { mask = harmful, ignoring = shade.sprite })
  local towards = math.atan2(self.player.y - shade.y, self.player.x - shade.x)
  if light > painful_light then
    self:move(shade, towards, -shade_speed * math.min(light / painful_light - 1, 1) * seconds)
    shade.wakes = self.time + dazed_seconds
  elseif self.time >= (shade.wakes or 0) and distance(shade, self.player) < shade_sight then
    self:move(shade, towards, shade_speed * seconds)
    if distance(shade, self.player) < 2 * body_radius then self.ending = self.ending or "caught" end
  end
end

--- `right` and `down` are each -1, 0 or 1.
function Game:update(seconds, right, down)
  self.time = self.time + seconds
  if self.ending then return self:walk(seconds, 0, 0) end
  self:walk(seconds, right, down)
  for _, brazier in ipairs(self.braziers) do
    if not brazier.fire and distance(brazier, self.player) < cell then self:kindle(brazier) end
  end
  for _, shade in ipairs(self.shades) do self:haunt(shade, seconds) end
  for _, axis in ipairs({ "x", "y" }) do
    self.camera[axis] = self.camera[axis] + (self.player[axis] - self.camera[axis]) * math.min(5 * seconds, 1)
  end
end

function Game:view()
  local left = math.min(math.max(self.camera.x - view_width / 2, 0), #plan[1] * cell - view_width)
  local top = math.min(math.max(self.camera.y - view_height / 2, 0), #plan * cell - view_height)
  return { size = { view_width, view_height }, position = { left, top }, time = self.time }
end

return Game
