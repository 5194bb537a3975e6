// Writes a level's lights and settings as a 2D scene file.
#include "core/files.hpp"
#include "core/writing.hpp"
#include "formats/flat/marks.hpp"
#include "formats/flat/readers.hpp"
#include "formats/reading/json_text.hpp"

namespace rushlight::flat {
namespace {

using json_text::Members;

std::string light_text(const Light& light) {
  constexpr const char* types[] = {"point", "cone", "directional"};
  constexpr Light usual;
  Members members;
  members.put("type", types[static_cast<int>(light.type)]);
  members.put("position", light.position, usual.position);
  members.put("color", light.color, usual.color);
  for (const auto& [name, member, unit] : light_fields) {
    if (light.*member == usual.*member) continue;
    members.put_json(name, unit == 1 ? json_text::of(light.*member) : json_text::of_degrees(light.*member));
  }
  members.put("cast_shadows", light.cast_shadows, usual.cast_shadows);
  members.put("light_mask", light.mask, usual.mask);
  return members.on_one_line();
}

/// A part of a scene file as it is, but for the paths in it, which `move` rewrites.
std::string copy_of(const Json& json, const std::function<std::string(const std::string&)>& move, int depth = 0) {
  const std::string_view key = json.key();
  if (json.is_string()) {
    const bool is_path = key == "map" || key == "image" || key == "normal" || key == "emission";
    return json_text::of(is_path && json.string() != "false" ? move(json.string()) : json.string());
  }
  if (json.is_boolean()) return json_text::of(json.boolean());
  if (json.is_number()) return json_text::of(json.number());
  if (!json) return "null";
  Members parts;
  if (json.is_object()) {
    for (const Json& member : json.members()) parts.put_json(member.key(), copy_of(member, move, depth + 1));
    return parts.on_one_line();
  }
  for (const Json& item : json.items()) parts.items.push_back(copy_of(item, move, depth + 1));
  if (depth == 0 && json.size() > 0 && json.item(0).is_object()) return json_text::lines_of(parts.items);
  const std::string line = parts.on_one_line();
  return "[" + line.substr(1, line.size() - 2) + "]";
}

/// The lights that the file must list. The map keeps its own, so that they can still be edited there, unless one has
/// changed.
std::vector<Light> lights_to_write(const Scene& scene, const Level& original, bool& keeps_map_lights) {
  std::vector<Light> all;
  for (const LightId id : scene.lights()) all.push_back(scene.get(id));
  std::vector<Light> added = all;
  for (const MapObject& object : original.objects) {
    if (!object.light) continue;
    const auto same = std::ranges::find(added, original.scene.get(object.light));
    keeps_map_lights = same != added.end();
    if (!keeps_map_lights) return all;
    added.erase(same);
  }
  return added;
}

}  // namespace

void save_lighting(const Scene& scene, const std::filesystem::path& source, const std::filesystem::path& path) {
  save_lighting(scene, source, path, {});
}

void save_lighting(const Scene& scene, const std::filesystem::path& source, const std::filesystem::path& path,
                   std::string_view level) {
  json_text::check_scene_file_name(path);
  const std::vector<std::byte> content = read_file(source);
  const Level original = read_level(source, content, {}, level);
  const bool from_scene_file = is_scene_file(source, content);
  ProtectedFiles inputs;
  for (const std::filesystem::path& file : original.files) {
    if (!from_scene_file || file != std::filesystem::absolute(source))
      inputs.add(file, "the map itself, or one of its files");
  }
  inputs.check(path);

  Members root, settings;
  root.put("rushlight", 1);
  root.put("kind", "2d");
  bool keeps_map_lights = true;
  if (from_scene_file) {
    const JsonDocument document(content);
    keeps_map_lights = document.root()["map_lights"].boolean_or(true);
    const auto move = [&](const std::string& name) {
      if (name == dungeon_name) return name;
      return json_text::moved_path(name, References(source).resolve(name), source, path);
    };
    for (const char* key : {"$schema", "size", "camera", "map", "level", "level_in_place", "layers", "tilesets",
                            "sprites", "occluders"}) {
      if (const Json part = document.root()[key]) root.put_json(key, copy_of(part, move));
    }
  } else {
    root.put("map", json_text::path_from(path.parent_path(), source));
    if (!level.empty()) {
      root.put("level", std::string(level));
      root.put("level_in_place", true);
    }
  }

  std::vector<std::string> lights;
  for (const Light& light : lights_to_write(scene, original, keeps_map_lights)) lights.push_back(light_text(light));
  root.put("map_lights", keeps_map_lights, true);
  root.put_json("lights", json_text::lines_of(lights));
  for (const SettingInfo& setting : list_settings()) {
    const std::string value = setting_of(scene.look(), setting.key);
    // A default may have to undo one of the map's properties, which the source may already be hiding.
    const bool in_map = PropertyReader(original.properties).find(setting.key) ||
                        value != setting_of(original.scene.look(), setting.key);
    if (value != setting.default_value || in_map || setting.key == "ambient" || setting.key == "background")
      settings.put(setting.key, value);
  }
  root.put_json("settings", settings.on_one_line());
  root.write(path);
}

}  // namespace rushlight::flat
