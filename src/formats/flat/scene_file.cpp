// 2D scene files.
#include <utility>

#include "core/checks.hpp"
#include "core/spelling.hpp"
#include "flat/scene/scene_data.hpp"
#include "flat/scene/text_values.hpp"
#include "flat/scene/validation.hpp"
#include "formats/flat/marks.hpp"
#include "formats/flat/readers.hpp"
#include "formats/reading/fields.hpp"

namespace rushlight::flat {
namespace {

using scene_file::Fields;

constexpr int version = 1;

/// As it would be typed on the command line, or in a map editor.
std::string typed(const Json& json) {
  if (json.is_boolean()) return json.boolean() ? "true" : "false";
  if (json.is_number()) return fmt::format("{}", json.number());
  if (!json.is_array()) return json.string();
  std::string text;
  for (const Json& item : json.items()) text += (text.empty() ? "" : ",") + typed(item);
  return text;
}

Properties to_marks(const Json& json, std::initializer_list<std::string_view> keys) {
  Properties marks;
  for (const std::string_view key : keys) {
    if (json[key]) marks[std::string(key)] = typed(json[key]);
  }
  return marks;
}

/// Linear as three numbers, or sRGB as "#rrggbb".
void read_color(const Json& json, Color& field) {
  if (!json.is_string()) return read(json, field);
  const std::optional<Rgba> hex = parse_hex(json.string());
  if (!hex) json.fail("must be three numbers or \"#rrggbb\", got \"{:.60}\"", json.string());
  field = to_linear(*hex);
}

void read_mask(const Json& json, Mask& field) {
  field = static_cast<Mask>(json.integer_or(field, 0, every_mask));
}

int order_of(const Json& json) {
  return static_cast<int>(json.integer_or(0, -1000000, 1000000));
}

Light read_light(const Json& json) {
  Fields fields(json);
  Light light;
  if (const Json type = fields["type"])
    light.type = static_cast<LightType>(type.choice({"point", "cone", "directional"}));
  fields.take("position", light.position);
  for (const auto& [name, member, unit] : light_fields) {
    if (const Json value = fields[name]) light.*member = static_cast<float>(value.number()) * unit;
  }
  read_color(fields["color"], light.color);
  fields.take("cast_shadows", light.cast_shadows);
  read_mask(fields["light_mask"], light.mask);
  fields.refuse_unknown_keys();
  return light;
}

Occluder read_occluder(const Json& json) {
  Fields fields(json);
  const Json polygon = fields["polygon"], line = fields["line"];
  Occluder occluder{{{}, !line}};
  for (const Json& point : (line ? line : polygon).items()) {
    const auto [x, y] = point.numbers<2>();
    occluder.outline.points.push_back({static_cast<float>(x), static_cast<float>(y)});
  }
  fields.take("position", occluder.position);
  read_color(fields["transmission"], occluder.blocking.transmission);
  fields.take("height", occluder.blocking.height);
  read_mask(fields["light_mask"], occluder.blocking.mask);
  fields.refuse_unknown_keys();
  if (bool(polygon) == bool(line)) json.fail(R"(must have either "polygon" or "line")");
  return occluder;
}

MapChoices read_choices(const Json& root) {
  MapChoices choices{.level = root["level"].string_or("")};
  if (const Json in_place = root["level_in_place"]) choices.level_in_place = in_place.boolean();
  const std::initializer_list<std::string_view> for_layers = {
      "order",           "visible",         "lit",           "y_sort",      "light_mask", "occluder",
      "occluder_values", "occluder_height", "occluder_mask", "transmission"};
  for (const Json& layer : root["layers"].members()) {
    layer.allow_keys(for_layers);
    choices.layers[std::string(layer.key())] = to_marks(layer, for_layers);
  }
  const std::initializer_list<std::string_view> for_tilesets = {"green_down", "red_left", "bevel"};
  root["tilesets"].allow_keys(for_tilesets);
  choices.tilesets = to_marks(root["tilesets"], for_tilesets);
  return choices;
}

class SpriteReader {
 public:
  SpriteReader(Draft& draft, const References& references)
      : draft_(draft), scene_(draft.level.scene), references_(references) {
    for (const LayerId id : scene_.layers()) {
      const Layer& layer = scene_.get(id);
      layers_[layer.name] = id;
      if (!layer.level.empty()) layers_[layer.level + "/" + layer.name] = id;
    }
  }

  void add(const Json& json) {
    Fields fields(json);
    Sprite sprite;
    for (const char* key : {"image", "normal", "emission", "green_down", "red_left", "bevel", "area", "frames", "fps",
                            "occluder", "occluder_height", "occluder_mask", "transmission"}) {
      fields[key];
    }
    fields.take("position", sprite.position);
    fields.take("pivot", sprite.pivot);
    if (const Json scale = fields["scale"]; scale.is_number()) {
      sprite.scale.x = sprite.scale.y = static_cast<float>(scale.number());
    } else {
      read(scale, sprite.scale);
    }
    read_degrees(fields["rotation"], sprite.rotation);
    fields.take("flip_x", sprite.flip.horizontal);
    fields.take("flip_y", sprite.flip.vertical);
    sprite.order = order_of(fields["order"]);
    fields.take("upright", sprite.upright);
    fields.take("footprint", sprite.footprint);
    read_tint(fields["tint"], fields["opacity"], sprite.tint);
    if (const Json name = fields["layer"]) sprite.layer = find_layer(name);
    fields.refuse_unknown_keys();
    sprite.tile = tile_of(json);
    const Properties marks = to_marks(json, {"occluder", "occluder_height", "occluder_mask", "transmission"});
    json.at_field([&] {
      PropertyReader(marks).take(sprite.casts, Casts::alpha);
      PropertyReader(marks).take(sprite.blocking);
      scene_.add(sprite);
    });
  }

 private:
  static void read_tint(const Json& tint, const Json& opacity, Rgba& field) {
    Color color{1, 1, 1};
    read_color(tint, color);
    field = to_srgb(color);
    if (tint.is_string()) field.a = parse_hex(tint.string())->a;
    const double share = opacity.number_or(1);
    if (share < 0 || share > 1) opacity.fail("must be from 0 to 1, got {}", share);
    field.a = static_cast<std::uint8_t>(std::lround(field.a * share));
  }

  LayerId find_layer(const Json& name) const {
    if (const auto found = layers_.find(name.string()); found != layers_.end()) return found->second;
    std::vector<std::string_view> names;
    for (const auto& [known, id] : layers_) names.emplace_back(known);
    name.fail("there is no layer \"{}\"; {}", name.string(), suggest(name.string(), names));
  }

  /// Sprites that show the same art share it.
  TileId tile_of(const Json& json) {
    Properties marks = to_marks(json, {"green_down", "red_left", "bevel"});
    if (json["normal"]) marks["normal_map"] = typed(json["normal"]);
    if (json["emission"]) marks["emission_map"] = typed(json["emission"]);
    const std::string& name = json["image"].string();
    const Tile whole = json.at_place([&] { return draft_.sheets.add(scene_, name, references_, marks); });

    const auto frames = static_cast<int>(json["frames"].integer_or(1, 1, json["area"] ? 4096 : whole.area.width));
    Tile tile{whole.sheet, {0, 0, whole.area.width / frames, whole.area.height}};
    if (const Json area = json["area"]) {
      area.numbers<4>();
      const auto part = [&](std::size_t index, int low) {
        return static_cast<int>(area.item(index).integer(low, Image::max_side));
      };
      tile.area = {part(0, 0), part(1, 0), part(2, 1), part(3, 1)};
    }
    constexpr double usual_fps = 10;  // Aseprite and Tiled start a frame at 100 ms.
    const double fps = json["fps"].number_or(usual_fps);
    TileId& id = tiles_[{tile.sheet.index, tile.area.x, tile.area.y, tile.area.width, tile.area.height, frames, fps}];
    if (id) return id;
    return id = json.at_field([&] {
      check_positive("fps", fps);
      draft_.count({}, sizeof(TileRecord) * frames);
      for (int frame = 0; frames > 1 && frame < frames; ++frame) {
        const Rect area{tile.area.x + frame * tile.area.width, tile.area.y, tile.area.width, tile.area.height};
        tile.animation.push_back({scene_.add(Tile{tile.sheet, area}), static_cast<float>(1 / fps)});
      }
      return scene_.add(tile);
    });
  }

  Draft& draft_;
  Scene& scene_;
  const References& references_;
  std::map<std::string, LayerId> layers_;
  std::map<std::tuple<std::uint32_t, int, int, int, int, int, double>, TileId> tiles_;
};

/// With a map, `layers` changes the map's layers. A name that it lacks would be a slip.
void add_layers(const Json& root, const MapChoices& choices, Draft& draft) {
  Scene& scene = draft.level.scene;
  const std::vector<std::string_view> names(draft.layer_names.begin(), draft.layer_names.end());
  for (const Json& json : root["layers"].members()) {
    if (draft.layer_names.contains(json.key())) continue;
    if (root["map"]) json.fail("the map has no such layer; {}", suggest(json.key(), names));
    Layer layer{.name = std::string(json.key()), .properties = choices.for_layer(json.key())};
    json.at_field([&] {
      PropertyReader(layer.properties).take("visible", layer.visible);
      mark_layer(layer, Casts::alpha);
      scene.add(layer);
    });
  }
  for (const LayerId id : scene.layers()) {
    Layer layer = scene.get(id);
    const Json own = root["layers"][layer.level + "/" + layer.name]["order"];
    layer.order += order_of(own ? own : root["layers"][layer.name]["order"]);
    scene.set(id, std::move(layer));
  }
}

void read_settings(const Json& root, Draft& draft) {
  Look look = draft.level.scene.look();
  if (const Json ambient = root["ambient"]) {
    if (ambient.is_array()) ambient.numbers<3>();
    root.at_field([&, text = typed(ambient)] { apply_setting(look, "ambient", text); });
  }
  for (const Json& member : root["settings"].members()) {
    if (member) root["settings"].at_place([&, text = typed(member)] { apply_setting(look, member.key(), text); });
  }
  draft.has_ambient |= root["ambient"] || root["settings"]["ambient"];
  draft.level.scene.set(std::move(look));
}

void read_view(const Json& root, View& view) {
  if (const Json size = root["size"]) {
    size.numbers<2>();
    const auto side = [&](std::size_t index) { return static_cast<int>(size.item(index).integer(1, Image::max_side)); };
    view = {.size = {side(0), side(1)}};
  }
  read(root["camera"], view.position);
  root.at_field([&] { check_position("camera", view.position); });
}

/// The demo as a map, whose objects are its lights.
Draft read_dungeon(const Json& root) {
  for (const char* key : {"level", "layers", "tilesets"}) {
    if (root[key]) root[key].fail("is for a map in a file, not for {}", dungeon_name);
  }
  Draft draft{.level = make_dungeon(), .has_ambient = true};
  for (const LightId id : draft.level.scene.lights())
    draft.level.objects.push_back({.type = "light", .position = draft.level.scene.get(id).position, .light = id});
  return draft;
}

}  // namespace

Draft read_scene_file(const JsonDocument& document, const References& references) {
  const Json root = document.root(), declared = root["rushlight"];
  if (declared.number() != version) declared.fail("is version {}; this program reads {}", declared.number(), version);
  document.refuse_repeated_keys();
  root.allow_keys({"$schema", "rushlight", "kind", "size", "camera", "map", "map_lights", "level", "level_in_place",
                   "layers", "tilesets", "ambient", "sprites", "occluders", "lights", "settings"});
  const MapChoices choices = read_choices(root);
  Draft draft;
  if (root["map"].is_string() && root["map"].string() == dungeon_name) {
    draft = read_dungeon(root);
  } else if (const Json map = root["map"]) {
    draft = map.at_place([&, name = map.string()] { return read_map(references.resolve(name), references, choices); });
  } else if (root["level"] || root["tilesets"]) {
    root[root["level"] ? "level" : "tilesets"].fail(R"(needs a "map")");
  }
  Scene& scene = draft.level.scene;
  if (!root["map_lights"].boolean_or(true)) {
    // The last place to be freed is the first to be filled, so this keeps the file's lights in the order of its list.
    for (auto object = draft.level.objects.rbegin(); object != draft.level.objects.rend(); ++object) {
      if (object->light) scene.remove(std::exchange(object->light, {}));
    }
  }
  add_layers(root, choices, draft);
  read_view(root, draft.level.view);
  read_settings(root, draft);
  SpriteReader sprites(draft, references);
  for (const Json& json : root["sprites"].items()) sprites.add(json);
  for (const Json& json : root["occluders"].items())
    json.at_place([&, occluder = read_occluder(json)] { scene.add(occluder); });
  for (const Json& json : root["lights"].items()) json.at_field([&, light = read_light(json)] { scene.add(light); });
  return draft;
}

}  // namespace rushlight::flat
