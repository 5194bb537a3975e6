-- The library reads real files, and a game names its own by their place in LÖVE's file system.
local here = (...):match("(.*)%.")
local values = require(here .. ".values")
local fail = require(here .. ".native").fail

local files = {}

local unpacked_folder = "rushlight-unpacked"
local map_extensions = {}
for extension in ("tmx tsx tx tmj tsj tj json xml tiled-project ldtk ldtkl png jpg jpeg webp ktx2 gif bmp tga")
  :gmatch("%S+") do
  map_extensions[extension] = true
end

local function remove_all(path)
  for _, name in ipairs(love.filesystem.getDirectoryItems(path)) do remove_all(path .. "/" .. name) end
  love.filesystem.remove(path)
end

local function copy_maps(archive, folder)
  for _, name in ipairs(love.filesystem.getDirectoryItems(folder)) do
    local path = folder .. name
    if love.filesystem.getInfo(path, "directory") then
      if path ~= unpacked_folder and not love.filesystem.getInfo(path, "symlink") then
        copy_maps(archive, path .. "/")
      end
    elseif map_extensions[name:lower():match("[^.]*$")] and love.filesystem.getRealDirectory(path) == archive then
      love.filesystem.createDirectory(unpacked_folder .. "/" .. folder)
      local written, reason = love.filesystem.write(unpacked_folder .. "/" .. path, love.filesystem.newFileData(path))
      if not written then fail("%s: cannot be unpacked to the save folder: %s", path, reason) end
    end
  end
end

local unpacked = {}

--- A map may name any file of its archive, so all maps and images are copied to the save folder, once in a run.
local function unpack_maps(archive)
  if not next(unpacked) then remove_all(unpacked_folder) end
  if not unpacked[archive] then copy_maps(archive, "") end
  unpacked[archive] = true
  return love.filesystem.getSaveDirectory() .. "/" .. unpacked_folder
end

local function is_absolute(path)
  return path:find("^[/\\]") or path:find("^%a:[/\\]")
end

--- Where the library can read a file of the game. An absolute path and a demo's name stay as they are.
function files.to_read(path)
  if is_absolute(values.text("path", path)) or path:find("^demo:") then return path end
  local root = love.filesystem.getRealDirectory(path) or fail("%s: the game has no such file", path)
  local file = io.open(root .. "/" .. path, "rb")
  if file then file:close() end
  return (file and root or unpack_maps(root)) .. "/" .. path
end

--- A relative path is in the save folder.
function files.to_write(path)
  if is_absolute(values.text("path", path)) then return path end
  love.filesystem.createDirectory(path:match("(.*)/") or "")
  return love.filesystem.getSaveDirectory() .. "/" .. path
end

return files
