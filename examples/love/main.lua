-- Lamplighter: walk with the arrow keys or WASD, and light every brazier. Shades hunt you in the dark, and shrink from
-- light. Given a number, it plays that many frames by itself and quits.
local Game = require("game")

local game, font, large_font, frames_left

function love.load(arguments)
  game, frames_left = Game.new(), tonumber(arguments[1])
  font, large_font = love.graphics.newFont(18), love.graphics.newFont(40)
end

local function held(...)
  return love.keyboard.isScancodeDown(...) and 1 or 0
end

function love.update(seconds)
  local right, down = held("right", "d") - held("left", "a"), held("down", "s") - held("up", "w")
  -- A long step would carry the player through a wall.
  game:update(math.min(seconds, 0.1), frames_left and 1 or right, down)
  frames_left = frames_left and frames_left - 1
  if frames_left and frames_left <= 0 then love.event.quit() end
end

function love.keypressed(key)
  if key == "escape" then love.event.quit() end
  if key == "space" and game.ending then
    game.scene:release()
    game = Game.new()
  end
end

local function write(text, with_font, y, align)
  local width = love.graphics.getWidth() - 32
  love.graphics.printf({ { 0, 0, 0 }, text }, with_font, 18, y + 2, width, align)
  love.graphics.printf({ { 1, 0.9, 0.7 }, text }, with_font, 16, y, width, align)
end

function love.draw()
  game.scene:draw(game:view())
  write(("Braziers  %d / %d"):format(game.lit, #game.braziers), font, 12, "left")
  if game.ending then
    love.graphics.setColor(0, 0, 0, 0.7)
    love.graphics.rectangle("fill", 0, 436, love.graphics.getWidth(), 104)
    love.graphics.setColor(1, 1, 1)
    write(game.ending == "won" and "The crypt is lit" or "A shade caught you", large_font, 448, "center")
    write("Press space to play again", font, 504, "center")
  elseif game.lit == 0 then
    write("Walk to each brazier with the arrow keys. Shades shrink from light.", font, 506, "center")
  end
end
