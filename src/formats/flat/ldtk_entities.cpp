// An LDtk project's definitions and entities.
#include "core/spelling.hpp"
#include "flat/scene/scene_data.hpp"
#include "formats/flat/ldtk_parts.hpp"

namespace rushlight::flat::ldtk {
namespace {

/// Tilesets have tags in place of properties.
Properties marks_of_tags(const Json& tags) {
  constexpr double usual_bevel = 3;
  Properties marks;
  for (const Json& tag : tags.items()) {
    marks[tag.string()] = lower_case(tag.string()) == "bevel" ? Property(usual_bevel) : Property(true);
  }
  return marks;
}

float covering_scale(Rect area, vec2 size) {
  const vec2 scale = size / vec2(area.width, area.height);
  return std::max({scale.x, scale.y, 1e-6f});
}

/// At most `most` texels of an area, round a share of its size.
Rect cropped(Rect area, vec2 most, vec2 anchor) {
  const vec2 all(area.width, area.height), kept = glm::min(all, glm::max(vec2(1), glm::round(most)));
  const ivec2 skipped = (all - kept) * glm::clamp(anchor, 0.0f, 1.0f);
  return {area.x + skipped.x, area.y + skipped.y, static_cast<int>(kept.x), static_cast<int>(kept.y)};
}

Tiling tiling_of(const Json& entity, Rect area) {
  return {{area.x, area.width, std::max(whole(entity["width"]), 1)},
          {area.y, area.height, std::max(whole(entity["height"]), 1)}};
}

/// They run clockwise from the top.
void take_borders(const Json& borders, Tiling& tiling) {
  const std::array places{&tiling.y.first_border, &tiling.x.last_border, &tiling.y.last_border, &tiling.x.first_border};
  const auto widths = borders.items();
  for (std::size_t side = 0; side < std::min(widths.size(), places.size()); ++side)
    *places[side] = whole(widths[side], 0);
}

std::optional<Sprite> sprite_of(Definitions& definitions, const Json& entity, vec2 size) {
  const Json tile = entity["__tile"];
  if (!tile) return std::nullopt;
  const Json& definition = definitions.find(entity["defUid"]);
  const std::string mode = definition["tileRenderMode"].string_or("");
  const vec2 anchor = pair_of(entity["__pivot"]);
  Rect area{whole(tile["x"]), whole(tile["y"]), whole(tile["w"], 1), whole(tile["h"], 1)};
  if (mode == "Cover") area = cropped(area, size / covering_scale(area, size), anchor);
  if (mode == "FullSizeCropped") area = cropped(area, size, anchor);
  const bool repeats = (mode == "Repeat" || mode == "NineSlice") && size != vec2(area.width, area.height);
  TileId id;
  if (repeats) {
    Tiling tiling = tiling_of(entity, area);
    if (mode == "NineSlice") take_borders(definition["nineSliceBorders"], tiling);
    id = entity.at_place([&] { return definitions.tiled(tile["tilesetUid"], tiling); });
    area = {0, 0, tiling.x.filled, tiling.y.filled};
  } else {
    id = definitions.tile(tile["tilesetUid"], area);
  }
  if (!id) return std::nullopt;
  const vec2 texels(area.width, area.height), pivot = anchor * texels;
  vec2 scale = size / texels;
  if (mode == "FitInside") scale = vec2(std::min(scale.x, scale.y));
  if (mode.starts_with("FullSize")) scale = vec2(1);
  const vec2 position = pair_of(entity["px"]);
  return Sprite{.tile = id,
                .position = {position.x, position.y},
                .pivot = {pivot.x, pivot.y},
                .scale = {scale.x, scale.y},
                .tint = {255, 255, 255, to_byte(definition["tileOpacity"].number_or(1))}};
}

}  // namespace

Definitions::Definitions(const Json& definitions, const References& references, const MapChoices& choices, Draft& draft)
    : references_(references),
      choices_(choices),
      level_(draft.level),
      sheets_(draft.sheets),
      omissions_(draft.omissions) {
  for (const char* kind : {"layers", "entities", "tilesets"}) {
    for (const Json& definition : definitions[kind].items()) by_uid_.emplace(whole(definition["uid"]), definition);
  }
}

const Json& Definitions::find(const Json& uid) const {
  const auto found = by_uid_.find(whole(uid));
  if (found == by_uid_.end()) uid.fail("nothing in the project has the uid {}", whole(uid));
  return found->second;
}

Definitions::Art& Definitions::art_of(const Json& tileset_uid) {
  const Json& tileset = find(tileset_uid);
  const auto [known, is_new] = art_.try_emplace(whole(tileset_uid));
  Art& art = known->second;
  if (!is_new) return art;
  if (!tileset["relPath"]) {
    omissions_.note("tileset \"{:.60}\" is not drawn: {}", tileset["identifier"].string_or(""),
                    tileset["embedAtlas"] ? "its image is built into LDtk" : "it has no image");
    return art;
  }
  const std::string& name = tileset["relPath"].string();
  const Properties marks = merged(choices_.tilesets, marks_of_tags(tileset["tags"]));
  at_place(fmt::format("tileset \"{}\"", tileset["identifier"].string()), [&] {
    const auto [image, failure] = sheets_.try_add(level_.scene, name, references_, marks);
    if (failure) omissions_.note_file(*failure);
    art.sheet = image.sheet;
    art.size = {image.area.width, image.area.height};
  });
  art.listed = level_.tilesets.size();
  level_.tilesets.push_back({tileset["identifier"].string()});
  return art;
}

TileId Definitions::tile(const Json& tileset_uid, Rect area) {
  Art& art = art_of(tileset_uid);
  if (!art.sheet) return {};
  if (area.x < 0 || area.y < 0 || area.x >= art.size.x || area.y >= art.size.y) {
    omissions_.note("tileset \"{:.60}\": tiles that lie outside its image of {}x{} are not drawn",
                    level_.tilesets[art.listed].name, art.size.x, art.size.y);
    return {};
  }
  TileId& id = art.tiles[{area.x, area.y, area.width, area.height}];
  if (id) return id;
  // The editor's last column and row may overhang the image. A cell holds a tile by its bottom, which has to stay.
  const ivec2 kept = glm::max(glm::min(ivec2(area.width, area.height), art.size - ivec2(area.x, area.y)), 1);
  id = level_.scene.add(Tile{.sheet = art.sheet,
                             .area = {area.x, area.y, kept.x, kept.y},
                             .offset = {0, static_cast<float>(kept.y - area.height)}});
  const Json& tileset = find(tileset_uid);
  const int side = whole(tileset["tileGridSize"], 1),
            step = side + static_cast<int>(tileset["spacing"].integer_or(0, 0, 4096));
  const ivec2 cell = (ivec2(area.x, area.y) - static_cast<int>(tileset["padding"].integer_or(0, 0, 4096))) / step;
  const auto columns = static_cast<int>(tileset["__cWid"].integer_or(0, 0, Image::max_side));
  if (area.width == side && area.height == side) level_.tilesets[art.listed].tiles[cell.y * columns + cell.x] = id;
  return id;
}

TileId Definitions::tiled(const Json& tileset_uid, const Tiling& tiling) {
  const SheetId sheet = art_of(tileset_uid).sheet;
  return sheet ? sheets_.add_tiled(level_.scene, sheet, tiling) : TileId{};
}

TileId Definitions::blank(int side) {
  TileId& id = blanks_[side];
  if (!id) id = level_.scene.add(Tile{.area = {0, 0, side, side}});
  return id;
}

Properties read_fields(const Json& fields) {
  Properties properties;
  for (const Json& field : fields.items()) {
    const std::string& name = field["__identifier"].string();
    const Json value = field["__value"];
    if (value.is_boolean()) properties[name] = value.boolean();
    if (value.is_number()) properties[name] = value.number();
    if (value.is_string()) properties[name] = value.string();
    if (!value.is_object()) continue;
    if (value["entityIid"]) properties[name] = value["entityIid"].string();
    if (value["cx"]) properties[name + ".x"] = value["cx"].number();
    if (value["cy"]) properties[name + ".y"] = value["cy"].number();
  }
  return properties;
}

Sprite in_world(const Scene& scene, Sprite sprite, LayerId layer) {
  const LayerRecord& record = SceneData::of(scene).layers[layer];
  const auto nearest = [](vec2 point) { return glm::floor(point + 0.5f); };
  vec2 position = to_glm(sprite.position);
  if (record.scale != 1) {
    const Rect area = scene.get(sprite.tile).area;
    const vec2 size(area.width, area.height), pivot = to_glm(sprite.pivot);
    const vec2 first = nearest((position - pivot * to_glm(sprite.scale)) * record.scale);
    const vec2 scale = (nearest((position + (size - pivot) * to_glm(sprite.scale)) * record.scale) - first) / size;
    sprite.scale = {scale.x, scale.y};
    position = first + pivot * scale;
  }
  position += nearest(to_glm(record.layer.grid.origin));
  sprite.position = {position.x, position.y};
  sprite.layer = layer;
  return sprite;
}

void add_entity(Level& level, Definitions& definitions, const Json& entity, const PlacedLevel& place, LayerId layer) {
  const vec2 own_size(entity["width"].number(), entity["height"].number());
  const LayerRecord& record = SceneData::of(level.scene).layers[layer];
  const vec2 size = own_size * record.scale;
  const vec2 position = pair_of(entity["px"]) * record.scale + to_glm(record.layer.grid.origin);
  const vec2 corner = position - pair_of(entity["__pivot"]) * size;
  PlacedObject placed{.object = {.id = entity["iid"].string_or(""),
                                 .name = entity["__identifier"].string(),
                                 .type = entity["__identifier"].string(),
                                 .layer = layer,
                                 .position = {position.x, position.y},
                                 .size = {size.x, size.y},
                                 .outline = rectangle({size.x, size.y}),
                                 .properties = read_fields(entity["fieldInstances"])}};
  for (Vec2& point : placed.object.outline.points) point = {point.x + corner.x, point.y + corner.y};
  if (place.hides(corner + size * 0.5f)) return level.objects.push_back(std::move(placed.object));
  // Not in the braces: GCC 12 destroys a nested aggregate twice if a later initialiser throws.
  placed.sprite = sprite_of(definitions, entity, own_size);
  if (placed.sprite) placed.sprite = in_world(level.scene, *placed.sprite, layer);
  entity.at_place([&] { add_object(level, std::move(placed)); });
}

}  // namespace rushlight::flat::ldtk
