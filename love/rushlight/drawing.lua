-- A scene's methods that render. A view is a table with any of `size`, `position`, `time`, `parallax` and `threads`.
-- With no size and no position it is the file's own, or the whole map.
local ffi = require("ffi")
local here = (...):match("(.*)%.")
local native = require(here .. ".native")
local values = require(here .. ".values")
local call = native.call

local drawing = {}

local function to_view(scene, fields)
  local view = native.sized("view")
  call.scene_view(scene._handle, view)
  fields = values.expect("view", fields or {}, "table")
  if fields.size or fields.position then view.parallax = true end
  return values.store(view, "rush_flat_view", fields, scene)
end

local function output_size(scene, view)
  local size = ffi.new("int32_t[2]")
  call.output_size(scene._handle, view, size)
  return size[0], size[1]
end

--- The scene keeps one for each purpose, for as long as its size stays.
local function target_for(scene, purpose, format, width, height)
  local target = scene._targets[purpose]
  if not target or target.data:getWidth() ~= width or target.data:getHeight() ~= height then
    target = { data = love.image.newImageData(width, height, format) }
    scene._targets[purpose] = target
  end
  return target
end

local function picture_target(scene, purpose, view)
  local width, height = output_size(scene, view)
  local target = target_for(scene, purpose, "rgba8", width, height)
  return target, ffi.new("rush_pixels", target.data:getFFIPointer(), { width, height })
end

--- The Image and its ImageData. A game with no window gets only the second.
local function finish(target)
  if target.image then
    target.image:replacePixels(target.data)
  elseif love.graphics and love.graphics.isActive() then
    target.image = love.graphics.newImage(target.data)
    target.image:setFilter("nearest")
  end
  return target.image, target.data
end

--- Draws and lights the scene. The next call reuses the Image and the ImageData that it returns.
---@param view? table
function drawing:render(view)
  view = to_view(self, view)
  local target, pixels = picture_target(self, "render", view)
  call.render(self._renderer[0], self._handle, view, pixels)
  return finish(target)
end

--- Renders, and draws the picture. The other arguments are those of love.graphics.draw.
---@param view? table
function drawing:draw(view, ...)
  love.graphics.draw(self:render(view), ...)
end

local function to_surfaces(scene, fields)
  return values.store(native.sized("surfaces"), "rush_flat_surfaces", fields or {}, scene)
end

--- Lights the ImageData `color`, with the ImageData `normal`, in place of the scene's art.
---@param view? table
---@param surfaces? table Any of `color`, `normal`, `green_down` and `red_left`.
function drawing:relight(view, surfaces)
  view = to_view(self, view)
  local target, pixels = picture_target(self, "relight", view)
  call.relight_with(self._renderer[0], self._handle, view, to_surfaces(self, surfaces), pixels)
  return finish(target)
end

--- Linear light that goes above 1, as rgba32f.
---@param view? table
---@param surfaces? table Any of `normal`, `green_down` and `red_left`.
function drawing:light_map(view, surfaces)
  view = to_view(self, view)
  output_size(self, view) -- It checks the size.
  local target = target_for(self, "light_map", "rgba32f", view.size[0], view.size[1])
  local pixels = ffi.new("rush_flat_linear_pixels", target.data:getFFIPointer(), { view.size[0], view.size[1] })
  call.light_map(self._renderer[0], self._handle, view, to_surfaces(self, surfaces), pixels)
  return finish(target)
end

-- Blending cannot multiply by more than 1, nor in linear light. A canvas holds premultiplied colours.
local multiply_source = [[
  uniform Image light;
  vec4 effect(vec4 tint, Image art, vec2 place, vec2 screen) {
    vec4 texel = Texel(art, place);
    vec3 color = texel.rgb / max(texel.a, 1e-4);
    #ifdef LOVE_GAMMA_CORRECT
      color *= Texel(light, place).rgb;
    #else
      color = linearToGammaPrecise(gammaToLinearPrecise(color) * Texel(light, place).rgb);
    #endif
    return vec4(min(color, 1.0), texel.a) * tint;
  }
]]
local multiply

--- Draws a Canvas that shows the view, times the light map. The other arguments are those of love.graphics.draw.
---@param view? table
function drawing:draw_lit(canvas, view, ...)
  multiply = multiply or love.graphics.newShader(multiply_source)
  multiply:send("light", (self:light_map(view)))
  local before = love.graphics.getShader()
  love.graphics.setShader(multiply)
  love.graphics.draw(canvas, ...)
  love.graphics.setShader(before)
end

--- One of rushlight.buffers as a new ImageData: with its real values, or `colored` for looking at.
---@param name string
---@param view? table
---@param colored? boolean
function drawing:buffer(name, view, colored)
  local image = ffi.new("rush_image")
  local render = colored and call.render_picture or call.render_image
  render(self._renderer[0], self._handle, to_view(self, view), values.text("name", name), image)
  local format = image.type == ffi.C.RUSH_UINT8 and "rgba8" or "rgba32f"
  local data = love.image.newImageData(image.size[0], image.size[1], format)
  ffi.copy(data:getFFIPointer(), image.data, data:getSize())
  return data
end

--- Where the last frame's time went.
function drawing:stats()
  local stats = native.sized("stats")
  call.renderer_stats(self._renderer[0], stats)
  return values.load(stats, "rush_flat_stats", self)
end

return drawing
