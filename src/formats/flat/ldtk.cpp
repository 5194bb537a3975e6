// An LDtk project's levels and layers.
#include "core/files.hpp"
#include "flat/scene/scene_data.hpp"
#include "flat/scene/texels.hpp"
#include "flat/scene/text_values.hpp"
#include "formats/flat/ldtk_parts.hpp"

namespace rushlight::flat {
namespace ldtk {
namespace {

/// Tiles that pile up higher than this in one cell become sprites.
constexpr std::size_t max_stack = 32;

Rgba color_of(const Json& json) {
  const std::optional<Rgba> color = parse_hex(json.string());
  if (!color) json.fail("must be #rrggbb, got \"{:.60}\"", json.string());
  return *color;
}

/// Layers have no properties, so marks stand in their documentation, as `name=value`.
Properties marks_of_doc(const std::string& doc) {
  Properties marks;
  for (const std::string_view word : split(doc, " \n;")) {
    const std::vector<std::string_view> parts = split(word, "=");
    if (parts.size() == 2) marks[std::string(parts[0])] = std::string(parts[1]);
  }
  return marks;
}

/// With parallaxScaling, the editor shrinks a layer by its horizontal factor, both ways.
float scale_of(const Json& definition) {
  constexpr double least = 0.01, most = 100;
  if (!definition["parallaxScaling"].boolean_or(true)) return 1;
  return static_cast<float>(std::clamp(1 - definition["parallaxFactorX"].number_or(0), least, most));
}

bool sounds_solid(const std::string& name) {
  const std::string word = lower_case(name);
  return word == "wall" || word == "walls" || word == "solid" || word == "occluder" || word == "occluders";
}

class LevelReader {
 public:
  LevelReader(const Json& project, const References& references, const MapChoices& choices, Draft& draft)
      : references_(references),
        choices_(choices),
        draft_(draft),
        scene_(draft.level.scene),
        definitions_(project["defs"], references, choices, draft),
        orders_per_level_(static_cast<std::int64_t>(project["defs"]["layers"].size()) + 1) {}

  void add(const PlacedLevel& place) {
    const Json& level = place.json;
    if (level["layerInstances"] || !level["externalRelPath"]) return add_contents(level, place);
    const Json name = level["externalRelPath"];
    const std::filesystem::path path = name.at_place([&] { return references_.resolve(name.string()); });
    if (!level_files_.insert(path.lexically_normal()).second) name.fail("is the file of an earlier level too");
    std::vector<std::byte> content;
    if (const auto failure = failure_of([&] { content = read_file(path); })) {
      draft_.omissions.note_file(*failure);
      return add_contents(level, place);
    }
    at_place(to_utf8(path), [&] { add_contents(JsonDocument(content).root(), place); });
  }

 private:
  void add_contents(const Json& level, const PlacedLevel& place) {
    const vec2 corner = place.box.min;
    const auto first_order = static_cast<int>(-std::min<std::int64_t>(place.sunk * orders_per_level_, 1 << 30));
    const Vec2 size{static_cast<float>(whole(level["pxWid"], 1)), static_cast<float>(whole(level["pxHei"], 1))};
    const LayerId back = level.at_place([&] {
      Layer layer{.name = "Background", .order = first_order - 1, .grid = {.origin = place.info.position}};
      layer.level = place.info.name;
      return scene_.add(std::move(layer));
    });
    draft_.level.levels.push_back(place.info);
    add_background(level, back, size);
    MapObject itself{
        level["iid"].string_or(""), level["identifier"].string(), "Level", back, {corner.x, corner.y}, size};
    itself.properties = read_fields(level["fieldInstances"]);
    draft_.level.properties = merged(std::move(draft_.level.properties), itself.properties);
    draft_.level.objects.push_back(std::move(itself));

    const std::vector<Json> layers = level["layerInstances"].items();
    for (std::size_t order = 0; order < layers.size(); ++order)
      add_layer(layers[layers.size() - 1 - order], first_order + static_cast<int>(order), place);
  }

  void add_background(const Json& level, LayerId layer, Vec2 size) {
    constexpr int side = 512;
    // A tile, not one texel, so that the largest levels stay within a sprite's scale.
    if (!white_) white_ = add_plain_tile(scene_, {255, 255, 255, 255}, {.area = {0, 0, side, side}});
    const auto show = [&](const Sprite& sprite) { scene_.add(in_world(scene_, sprite, layer)); };
    show({white_, layer, {}, {}, {size.x / side, size.y / side}, 0, {}, color_of(level["__bgColor"])});
    const Json place = level["__bgPos"];
    if (!level["bgRelPath"]) return;
    const std::string& name = level["bgRelPath"].string();
    const Sheets::Attempt image =
        level["bgRelPath"].at_place([&] { return draft_.sheets.try_add(scene_, name, references_, {}); });
    if (image.failure) return draft_.omissions.note_file(*image.failure);
    const auto warn_of_change = [&] {
      draft_.omissions.note("{:.200} is not drawn: it has changed since the project was saved; save that again", name);
    };
    if (!place) return warn_of_change();
    const std::array crop = place["cropRect"].numbers<4>();
    const double left = crop[0], top = crop[1], width = crop[2], height = crop[3];
    const vec2 position = pair_of(place["topLeftPx"]), scale = pair_of(place["scale"]);
    const auto texels = [](double length) { return floor_to_int(static_cast<float>(length)); };
    level["bgRelPath"].at_place([&] {
      const SheetId sheet = image.whole.sheet;
      if (level["bgPos"].string_or("") == "Repeat") {
        // One copy stands at the pivot, where it would if it were alone.
        const auto axis = [&](double start, double length, float filled, const char* pivot) {
          const int period = std::max(texels(length), 1);
          return Tiling::Axis{.start = texels(start),
                              .length = period,
                              .filled = std::max(texels(filled), 1),
                              .shift = texels(std::round(level[pivot].number_or(0.5) * (filled - period)))};
        };
        const Tiling tiling{axis(left, width, size.x, "bgPivotX"), axis(top, height, size.y, "bgPivotY")};
        show({draft_.sheets.add_tiled(scene_, sheet, tiling), layer});
        return;
      }
      const Rect area{texels(left), texels(top), texels(width), texels(height)};
      if (area.x + area.width > image.whole.area.width || area.y + area.height > image.whole.area.height)
        return warn_of_change();
      const TileId tile = scene_.add(Tile{sheet, area});
      show({tile, layer, {position.x, position.y}, {}, {scale.x, scale.y}});
    });
  }

  void add_layer(const Json& json, int order, const PlacedLevel& place) {
    const Json& definition = definitions_.find(json["layerDefUid"]);
    const int side = static_cast<int>(json["__gridSize"].integer(1, 1024));
    const vec2 factor(definition["parallaxFactorX"].number_or(0), definition["parallaxFactorY"].number_or(0));
    const vec2 half = (place.box.max - place.box.min) * 0.5f, middle = place.box.min + half;
    const vec2 own_offset(json["__pxTotalOffsetX"].number_or(0), json["__pxTotalOffsetY"].number_or(0));
    // As the editor has it with its view on the middle of the level. Only a layer that is not scaled is then unmoved.
    const vec2 drift = definition["parallaxScaling"].boolean_or(true) ? half * factor : vec2(0);
    const vec2 offset = place.box.min + drift + own_offset * scale_of(definition);
    Layer layer{.name = json["__identifier"].string(),
                .order = order,
                .cell_size = {side, side},
                .parallax = {1 - factor.x, 1 - factor.y},
                .parallax_origin = {middle.x, middle.y},
                .tint = {255, 255, 255, to_byte(json["__opacity"].number_or(1))},
                .visible = json["visible"].boolean_or(true),
                .grid = {.origin = {offset.x, offset.y}}};
    layer.level = place.info.name;
    const std::string path = layer.level + "/" + layer.name;
    draft_.layer_names.insert({layer.name, path});
    const Properties chosen = merged(choices_.for_layer(path), choices_.for_layer(layer.name));
    layer.properties = merged(chosen, marks_of_doc(definition["doc"].string_or("")));
    // Each layer of a stack has a copy of the names.
    draft_.count(layer.properties, path.size() * max_stack);
    const std::string& type = json["__type"].string();
    const LayerId id = json.at_place([&] {
      PropertyReader(chosen).take("visible", layer.visible);
      if (lower_case(layer.name).starts_with("occluder")) layer.casts = Casts::box;
      mark_layer(layer, type == "Entities" ? Casts::alpha : Casts::box);
      if (type == "IntGrid" && PropertyReader(layer.properties).find("occluder_values")) layer.casts = Casts::shapes;
      return add_scaled(layer, definition);
    });

    for (const Json& entity : json["entityInstances"].items())
      add_entity(draft_.level, definitions_, entity, place, id);
    if (type == "IntGrid") {
      add_values(json, definition, place, id);
      layer.casts = Casts::none;  // The values cast its shadows, not the art that rules put on and round them.
    }
    add_tiles(json, place, layer, type == "IntGrid" ? LayerId{} : id);
  }

  LayerId add_scaled(Layer layer, const Json& definition) {
    const LayerId id = scene_.add(std::move(layer));
    SceneData::scale_layer(scene_, id, scale_of(definition));
    return id;
  }

  /// A cell of an IntGrid holds a tile with the properties `value` and `name`. It is drawn if the layer has no art.
  void add_values(const Json& json, const Json& definition, const PlacedLevel& place, LayerId id) {
    const Layer& layer = scene_.get(id);
    const std::string listed = PropertyReader(layer.properties).text("occluder_values");
    const std::vector<std::string_view> solid_values = split(listed, ",");
    const bool drawn = !json["__tilesetDefUid"];
    std::map<int, TileId>& tiles = value_tiles_[{whole(json["layerDefUid"]), drawn}];
    for (const Json& entry : definition["intGridValues"].items()) {
      const int value = whole(entry["value"]), side = layer.cell_size.width;
      if (tiles.contains(value)) continue;
      const std::string name = entry["identifier"].string_or("");
      Tile tile{.area = {0, 0, side, side}, .properties = {{"value", static_cast<double>(value)}, {"name", name}}};
      const bool solid =
          solid_values.empty()
              ? sounds_solid(name) || sounds_solid(layer.name)
              : std::ranges::count(solid_values, name) + std::ranges::count(solid_values, std::to_string(value)) > 0;
      if (drawn) draft_.count({}, sizeof(Rgba) * 2 * side * side);
      if (solid) tile.shapes = {rectangle({static_cast<float>(side), static_cast<float>(side)})};
      tiles[value] =
          drawn ? add_plain_tile(scene_, color_of(entry["color"]), std::move(tile)) : scene_.add(std::move(tile));
    }
    const Json values = json["intGridCsv"];
    const std::size_t columns = whole(json["__cWid"], 1), count = columns * whole(json["__cHei"], 1);
    if (values.size() != count) values.fail("must have {} values, got {}", count, values.size());
    const float scaled_side = static_cast<float>(layer.cell_size.width) * scale_of(definition);
    for (std::size_t index = 0; index < count; ++index) {
      // The editor keeps cells whose value has lost its definition, and shows nothing there.
      const auto tile = tiles.find(whole(values.item(index)));
      if (tile == tiles.end()) continue;
      const ivec2 at(index % columns, index / columns);
      if (place.hides(to_glm(layer.grid.origin) + (vec2(at) + 0.5f) * scaled_side)) continue;
      values.at_place([&] { scene_.set_cell(id, at.x, at.y, {tile->second}); });
    }
  }

  /// Rules pile tiles up in a cell, each with its own opacity. Each goes to the lowest layer of a stack that fits.
  void add_tiles(const Json& json, const PlacedLevel& place, const Layer& layer, LayerId first) {
    std::vector<std::pair<LayerId, std::uint8_t>> stack;
    if (first) stack.emplace_back(first, 255);
    std::map<std::pair<int, int>, std::size_t> heights;
    std::vector<Sprite> loose;
    const int side = layer.cell_size.width;
    const Json tiles = json["gridTiles"].size() > 0 ? json["gridTiles"] : json["autoLayerTiles"],
               tileset = json["__tilesetDefUid"];
    if (!tileset && tiles.size() > 0)
      draft_.omissions.note("layer \"{:.60}\" is not drawn: it has no tileset", layer.name);
    if (!tileset) return;
    const int tile_side = whole(definitions_.find(tileset)["tileGridSize"], 1);
    // A tile of another size than the grid's stands at the layer's pivot, which `px` leaves out unless a rule placed
    // it.
    const Json& definition = definitions_.find(json["layerDefUid"]);
    const vec2 shift = vec2(definition["tilePivotX"].number_or(0), definition["tilePivotY"].number_or(0)) *
                       static_cast<float>(json["gridTiles"].size() > 0 ? side - tile_side : 0);
    const float scale = scale_of(definition);
    for (const Json& entry : tiles.items()) {
      const ivec2 at(whole(entry["px"].item(0)), whole(entry["px"].item(1)));
      const Rect area{whole(entry["src"].item(0)), whole(entry["src"].item(1)), tile_side, tile_side};
      const auto flips = entry["f"].integer_or(0, 0, 3);
      if (place.hides(to_glm(layer.grid.origin) + (vec2(at) + shift + static_cast<float>(tile_side) / 2) * scale))
        continue;
      const TileId art = json.at_place([&] { return definitions_.tile(tileset, area); });
      const Cell cell{art ? art : definitions_.blank(side), {(flips & 1) != 0, (flips & 2) != 0}};
      const std::uint8_t alpha = to_byte(entry["a"].number_or(1));
      std::size_t& height = heights[{at.x, at.y}];
      while (height < stack.size() && stack[height].second != alpha) ++height;
      if (at % side != ivec2(0) || tile_side != side || height >= max_stack) {
        const Vec2 position{static_cast<float>(at.x) + shift.x, static_cast<float>(at.y) + shift.y};
        loose.push_back({.tile = cell.tile,
                         .position = position,
                         .flip = cell.flip,
                         .tint = {255, 255, 255, alpha},
                         .blocking = layer.blocking});
        continue;
      }
      if (height == stack.size()) {
        Layer above = layer;
        above.tint.a = times(above.tint.a, alpha);
        stack.emplace_back(add_scaled(std::move(above), definition), alpha);
      }
      entry.at_place([&] { scene_.set_cell(stack[height++].first, at.x / side, at.y / side, cell); });
    }
    const LayerId top = loose.empty() ? LayerId{} : add_scaled(layer, definition);
    for (const Sprite& sprite : loose) scene_.add(in_world(scene_, sprite, top));
  }

  const References& references_;
  const MapChoices& choices_;
  Draft& draft_;
  Scene& scene_;
  Definitions definitions_;
  std::int64_t orders_per_level_;
  TileId white_;
  std::set<std::filesystem::path> level_files_;
  std::map<std::pair<int, bool>, std::map<int, TileId>> value_tiles_;
};

}  // namespace
}  // namespace ldtk

Draft read_ldtk(const Json& project, const References& references, const MapChoices& choices) {
  Draft draft;
  ldtk::LevelReader reader(project, references, choices, draft);
  Box bounds;
  for (const ldtk::PlacedLevel& level : ldtk::lay_out(project, choices)) {
    reader.add(level);
    bounds.grow(level.box.min);
    bounds.grow(level.box.max);
  }
  if (project["bgColor"]) draft.level.scene.set(Look{.background = ldtk::color_of(project["bgColor"])});
  draft.frame(bounds);
  draft.apply_properties();
  return draft;
}

}  // namespace rushlight::flat
