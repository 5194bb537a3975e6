-- The example's rules, played with its keys.
local Game = require("game")

local tests = {}
local step = 1 / 30

local function sign(difference)
  return math.abs(difference) < 3 and 0 or difference / math.abs(difference)
end

--- Walks to each column and row in turn, or until the game ends.
local function walk(game, cells)
  for _, place in ipairs(cells) do
    local x, y = (place[1] + 0.5) * 16, (place[2] + 0.5) * 16
    for _ = 1, 400 do
      local right, down = sign(x - game.player.x), sign(y - game.player.y)
      if game.ending or (right == 0 and down == 0) then break end
      game:update(step, right, down)
    end
  end
end

function tests.every_brazier_can_be_reached_and_the_last_wins()
  local game = Game.new()
  game.shades = {}
  walk(game, { { 6, 6 }, { 6, 4.8 }, { 7, 4 }, { 15, 4 }, { 29.2, 4 }, { 21, 4 }, { 21, 10.2 }, { 24, 12 }, { 31, 12 },
    { 31, 10.8 }, { 31, 12 }, { 8, 12 }, { 8, 11 }, { 2, 11 }, { 2, 13.2 } })
  assert(game.ending == "won" and game.lit == 5, ("%s with %d lit"):format(game.ending, game.lit))
end

function tests.a_wall_stops_the_player()
  local game = Game.new()
  for _ = 1, 60 do game:update(step, -1, 0) end
  assert(game.player.x >= 16 + 4 and game.player.x < 16 + 8, game.player.x)
end

function tests.a_shade_catches_only_a_player_who_looks_away()
  for aim, ending in pairs({ [0] = false, [math.pi] = "caught" }) do
    local game = Game.new()
    game.aim, game.shades[1].x, game.shades[1].y = aim, game.player.x + 40, game.player.y
    for _ = 1, 90 do game:update(step, 0, 0) end
    assert((game.ending or false) == ending, aim)
  end
end

return tests
