-- The game's pixel art, drawn in code. A sheet could as well be a file: scene:add_sheet({ color = "hero.png" }).
local palette = {
  k = 0x1c1826, h = 0x3f6fb0, H = 0x2b4878, f = 0xf0c39a, b = 0x5a3a26, i = 0x4a3622, I = 0x7a5c34, c = 0x7a1e10,
  s = 0x4a3d6b, S = 0x332a4d, w = 0xb0aea6, W = 0x85848a, v = 0x55545f,
  e = 0x9ff5ff, r = 0xd9481c, o = 0xff9a2e, y = 0xffe9a0,
}
local glows = { c = true, e = true, r = true, o = true, y = true }

-- Frames lie side by side.
local drawings = {
  hero = { seconds = 0.16, [[
    ...hhhh... ...hhhh...
    ..hhhhhh.. ..hhhhhh..
    ..hHffff.. ..hHffff..
    ..hHfkfk.. ..hHfkfk..
    ..hHffff.. ..hHffff..
    ...HHHH... ...HHHH...
    ..hhhhhhf. ..hhhhhhf.
    .hhHhhh.k. .hhHhhh.k.
    .hhHhhhoyo .hhHhhhoyo
    .hhbbbboyo .hhbbbboyo
    .hHhhhH.k. .hHhhhH.k.
    ..b..b.... ...bb.....
    ..bb.bb... ...bbb....]] },
  shade = { seconds = 0.3, [[
    ...ssss... ..........
    ..ssssss.. ...ssss...
    .ssssssss. ..ssssss..
    .sSSSSSSs. .ssssssss.
    .sSeSSeSs. .sSSSSSSs.
    .sSSSSSSs. .sSeSSeSs.
    ssssSSssss .sSSSSSSs.
    sSssssssSs ssssSSssss
    s.ssssss.s sSssssssSs
    ..sSssSs.. ..sSssSs..
    ..sSssSs.. ..sSssSs..
    ..s.Ss.S.. ..Ss.Ss...
    ....S..... ..S...S...]] },
  brazier = { [[
    ..IIIIIIII..
    .IccccccccI.
    IicccrrccciI
    IIIIIIIIIIII
    .iiiiiiiiii.
    ...iiiiii...
    .....ii.....
    ....IIii....
    ..IIIIiiii..]] },
  flame = { seconds = 0.11, [[
    ...r.... ....r... ........
    ...rr... ....r... ..r..r..
    ..rrr... ...rrr.. ..r.rr..
    ..ror.r. .r.ror.. ..rror..
    .rroorr. .rroorr. .rroorr.
    .rooyor. .royoor. .rooyor.
    rooyyoor rooyyoor rooyyoor
    .oyyyyo. .oyyyyo. .oyyyyo.]] },
  pillar = { [[
    .wwwwwwwwww.
    wwwwwwwwwwww
    WWWWWWWWWWWW
    .vvvvvvvvvv.
    ..wWwWwWWv..
    ..wWwWwWWv..
    ..wWwWwWWv..
    ..wWwWwWWv..
    ..wWwWwvWv..
    ..wWwWvWWv..
    ..wWwWwWWv..
    ..wWwWwWWv..
    ..wWwWwWWv..
    ..vWwWwWWv..
    ..wvwWwWWv..
    ..wWwWwWWv..
    ..wWwWwWWv..
    .wwwwwwwwWv.
    wwwwwwwwwWWv
    WWWWWWWWWWvv]] },
}

local function to_color(hex, shade)
  local red, green, blue = math.floor(hex / 0x10000), math.floor(hex / 0x100) % 256, hex % 256
  return red / 255 * shade, green / 255 * shade, blue / 255 * shade, 1
end

--- A tile of a drawing's first frame, and one that shows all of them in turn.
local function add_figure(scene, drawing)
  local rows = {}
  for row in drawing[1]:gmatch("%S[^\n]*") do rows[#rows + 1] = row end
  local color, emission = love.image.newImageData(#rows[1], #rows), love.image.newImageData(#rows[1], #rows)
  for y, row in ipairs(rows) do
    for x, letter in row:gmatch("()(%a)") do
      color:setPixel(x - 1, y - 1, to_color(palette[letter], glows[letter] and 0.3 or 1))
      if glows[letter] then emission:setPixel(x - 1, y - 1, to_color(palette[letter], 1)) end
    end
  end
  local sheet, steps = scene:add_sheet({ color = color, emission = emission, bevel = 2 }), {}
  for x, frame in rows[1]:gmatch("()(%S+)") do
    local tile = scene:add_tile({ sheet = sheet, area = { x - 1, 0, #frame, #rows } })
    steps[#steps + 1] = { tile = tile, seconds = drawing.seconds }
  end
  local first = steps[1].tile
  return { still = first, moving = scene:add_tile({ sheet = sheet, area = first.area, animation = steps }) }
end

--- Four tiles of stones in courses, each stone with a normal map of its own rounded edge.
local function add_masonry(scene, hex, stone_width, stone_height)
  local random, tiles = love.math.newRandomGenerator(hex), {}
  for variant = 1, 4 do
    local color, normal, shades = love.image.newImageData(16, 16), love.image.newImageData(16, 16), {}
    for y = 0, 15 do
      local course, down = math.floor(y / stone_height), y % stone_height
      for x = 0, 15 do
        local along = x + course % 2 * stone_width / 2
        local stone, across = course * 16 + math.floor(along / stone_width), along % stone_width
        local spans_tiles = along < stone_width and course % 2 == 1 or along >= 16
        shades[stone] = shades[stone] or spans_tiles and 0.9 or 0.78 + 0.22 * random:random()
        local is_joint = across == 0 or down == 0
        color:setPixel(x, y, to_color(hex, is_joint and 0.68 or shades[stone] - 0.05 * random:random()))
        local right = is_joint and 0 or across == 1 and -0.4 or across == stone_width - 1 and 0.4 or 0
        local up = is_joint and 0 or down == 1 and 0.4 or down == stone_height - 1 and -0.4 or 0
        normal:setPixel(x, y, 0.5 + right / 2, 0.5 + up / 2, 0.5 + math.sqrt(1 - right ^ 2 - up ^ 2) / 2, 1)
      end
    end
    tiles[variant] = scene:add_tile({ sheet = scene:add_sheet({ color = color, normal = normal }) })
  end
  return tiles
end

return function(scene)
  local art = {
    floor = add_masonry(scene, 0x757a84, 8, 8),
    wall_face = add_masonry(scene, 0xb08a70, 8, 4),
    wall_top = add_masonry(scene, 0x4c4652, 16, 16),
  }
  for name, drawing in pairs(drawings) do art[name] = add_figure(scene, drawing) end
  return art
end
