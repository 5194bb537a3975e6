// A Tiled map's layers.
#include "flat/scene/cell_layout.hpp"
#include "flat/scene/texels.hpp"
#include "flat/scene/text_values.hpp"
#include "formats/flat/tiled_parts.hpp"

namespace rushlight::flat {
namespace tiled {
namespace {

/// In all its layers. A few bytes of compressed data can claim any number.
constexpr std::int64_t max_cells = 1 << 26;
/// Tiled measures an infinite map in chunks of this side, whatever size it saves them in.
constexpr int chunk_side = 16;
constexpr int furthest_cell = 1 << 24;

/// Counts whole chunks, as the scene stores them, before any is unpacked.
void count_cells(const Element& element, std::int64_t& total) {
  if (element.tag == "chunk" || (element.tag == "layer" && !element.child("data").child("chunk"))) {
    const auto side = [&](const char* name) {
      return (element.integer(name, 0, 0, max_cells) + chunk_side - 1) & -chunk_side;
    };
    total += element.at([&] { return side("width") * side("height"); });
    if (total > max_cells) fail(ErrorCode::limit, "the map's layers have more than {} cells", max_cells);
  }
  for (const Element& child : element.children) count_cells(child, total);
}

DrawOrder draw_order_of(const Element& map, Orientation orientation) {
  if (orientation != Orientation::orthogonal) return DrawOrder::right_down;
  const std::string order = map.text("renderorder");
  if (order == "right-up") return DrawOrder::right_up;
  if (order == "left-down") return DrawOrder::left_down;
  return order == "left-up" ? DrawOrder::left_up : DrawOrder::right_down;
}

/// A layer as it is within its group, whose marks it shares.
Layer nested(const Element& element, const Layer& group, const MapChoices& choices, Classes& classes) {
  Layer layer = group;
  layer.name = element.text("name");
  layer.grid.origin = {group.grid.origin.x + element.number("offsetx"),
                       group.grid.origin.y + element.number("offsety")};
  layer.parallax = {group.parallax.x * element.number("parallaxx", 1),
                    group.parallax.y * element.number("parallaxy", 1)};
  layer.tint = times(group.tint, element.color("tintcolor").value_or(Rgba{255, 255, 255, 255}));
  layer.tint.a =
      static_cast<std::uint8_t>(std::lround(layer.tint.a * std::clamp(element.number("opacity", 1), 0.0f, 1.0f)));
  layer.visible = element.flag("visible", true);
  const Properties chosen = choices.for_layer(layer.name);
  PropertyReader(chosen).take("visible", layer.visible);
  layer.visible &= group.visible;
  layer.properties = merged(merged(chosen, classes.resolved(element, "layer")), group.properties);
  if (const std::string mode = element.text("mode", "normal"); mode != "normal" && layer.visible) {
    warn("layer \"{:.60}\" is drawn normally, not in its blend mode \"{:.60}\"", layer.name, mode);
  }
  return layer;
}

class MapReader {
 public:
  MapReader(const Element& map, const References& references, const MapChoices& choices, Draft& draft)
      : map_(map),
        references_(references),
        choices_(choices),
        draft_(draft),
        level_(draft.level),
        geometry_(map),
        infinite_(map.flag("infinite", false)),
        classes_(references, draft),
        tilesets_(draft, classes_, choices, geometry_),
        numbering_(tilesets_.add(map, references)),
        objects_(draft, classes_, tilesets_, numbering_, references) {}

  /// Returns the box that Tiled exports.
  Box read() {
    level_.properties = classes_.resolved(map_, "map");
    add_layers(map_, {.cell_size = geometry_.cell_size,
                      .draw_order = draw_order_of(map_, geometry_.grid.orientation),
                      .parallax_origin = {map_.number("parallaxoriginx"), map_.number("parallaxoriginy")},
                      .grid = geometry_.grid});
    tilesets_.warn_of_stale_tiles();
    const auto last = [&](const char* side) { return map_.count(side, {}, 0, furthest_cell) - 1; };
    const CellRange cells =
        infinite_ && !filled_.empty() ? filled_ : CellRange{{0, 0}, {last("width"), last("height")}};
    const Box box = CellLayout(geometry_.cell_size, geometry_.grid).bounds(cells);
    const vec2 corner = glm::floor(box.min + vec2(geometry_.grid.origin.x, 0));
    return {corner + offsets_.min, corner + glm::floor(box.max - box.min) + offsets_.max};
  }

 private:
  void add_layers(const Element& parent, const Layer& group) {
    for (const Element& element : parent.children) {
      const std::string& tag = element.tag;
      if (tag != "group" && tag != "layer" && tag != "objectgroup" && tag != "imagelayer") continue;
      Layer layer = element.at([&] { return nested(element, group, choices_, classes_); });
      draft_.layer_names.insert(layer.name);
      draft_.count(layer.properties);
      if (tag == "group") {
        add_layers(element, layer);
        continue;
      }
      const vec2 offset = to_glm(layer.grid.origin) - to_glm(geometry_.grid.origin);
      offsets_.grow(offset);
      element.at([&] { mark_layer(layer, tag == "layer" ? Casts::box : Casts::alpha); });
      if (tag == "layer") element.at([&] { add_tile_layer(element, layer); });
      if (tag == "imagelayer") element.at([&] { add_image_layer(element, layer, offset); });
      if (tag == "objectgroup") {
        const auto& [x_axis, y_axis, origin] = geometry_.objects;
        objects_.add(element, element.at([&] { return layer_for_objects(layer); }), {x_axis, y_axis, origin + offset});
      }
      if (tag != "layer") sorting_tiles_ = {};
    }
  }

  /// Objects sort by y with the tiles just below them by joining their layer.
  LayerId layer_for_objects(const Layer& layer) {
    const LayerId own = level_.scene.add(layer);
    if (!sorting_tiles_ || layer.draw_order != DrawOrder::by_y || !layer.visible) return own;
    const Layer& below = level_.scene.get(sorting_tiles_);
    return below.visible && below.parallax == layer.parallax ? sorting_tiles_ : own;
  }

  void add_tile_layer(const Element& element, const Layer& layer) {
    const LayerId id = level_.scene.add(layer);
    sorting_tiles_ = layer.draw_order == DrawOrder::by_y ? id : LayerId{};
    const Element& data = element.child("data");
    for (const Element& chunk : data.children) {
      if (chunk.tag == "chunk") chunk.at([&] { add_cells(id, chunk, data, chunk.content); });
    }
    const bool is_empty = !data || (infinite_ && trimmed(data.content).empty());
    if (!is_empty && !data.child("chunk")) add_cells(id, element, data, data.content);
  }

  void add_cells(LayerId layer, const Element& area, const Element& data, std::string_view content) {
    const ivec2 first(area.count("x", 0, -furthest_cell, furthest_cell),
                      area.count("y", 0, -furthest_cell, furthest_cell));
    const std::int64_t width = area.count("width", {}), count = width * area.count("height", {});
    const std::vector<std::uint32_t> gids = decode_cells(data, content, count);
    for (std::int64_t index = 0; index < count; ++index) {
      if ((gids[index] & 0x0fffffff) == 0) continue;
      const ivec2 at = first + ivec2(index % width, index / width), chunk = at & -chunk_side;
      level_.scene.set_cell(layer, at.x, at.y, tilesets_.use_in_cell(numbering_, gids[index]));
      filled_ = {glm::min(filled_.first, chunk), glm::max(filled_.last, chunk + (chunk_side - 1))};
    }
  }

  /// With no sheet if there is none to be had.
  Tile add_image(const Element& image, const Layer& layer) {
    if (image.child("data")) warn("layer \"{:.60}\": its embedded image is not drawn; save it as a file", layer.name);
    if (image.text("source").empty()) return {};
    const auto [whole, failure] =
        draft_.sheets.try_add(level_.scene, image.text("source"), references_, layer.properties, image.color("trans"));
    if (failure) draft_.omissions.note_file(*failure);
    return whole;
  }

  void add_image_layer(const Element& element, Layer layer, vec2 offset) {
    const Element& image = element.child("image");
    Sprite sprite{.position = {element.number("x") + offset.x, element.number("y") + offset.y},
                  .blocking = layer.blocking};
    if (const Tile whole = add_image(image, layer); whole.sheet) {
      if (element.flag("repeatx", false)) layer.repeat.x = static_cast<float>(whole.area.width);
      if (element.flag("repeaty", false)) layer.repeat.y = static_cast<float>(whole.area.height);
      sprite.tile = level_.scene.add(whole);
    }
    sprite.layer = level_.scene.add(std::move(layer));
    if (sprite.tile) level_.scene.add(sprite);
  }

  const Element& map_;
  const References& references_;
  const MapChoices& choices_;
  Draft& draft_;
  Level& level_;
  Geometry geometry_;
  bool infinite_;
  Classes classes_;
  Tilesets tilesets_;
  Tilesets::Numbering numbering_;
  Objects objects_;
  LayerId sorting_tiles_;
  CellRange filled_;
  Box offsets_{vec2(0), vec2(0)};
};

}  // namespace
}  // namespace tiled

Draft read_tiled(const Element& map, const References& references, const MapChoices& choices) {
  if (map.tag != "map") fail(ErrorCode::format, "must be a Tiled map, but is a {:.60}", map.tag);
  if (!choices.level.empty()) fail(ErrorCode::format, "is a Tiled map, which has no levels to choose from");
  std::int64_t cells = 0;
  tiled::count_cells(map, cells);
  Draft draft;
  if (const std::optional<Rgba> color = map.color("backgroundcolor")) draft.level.scene.set(Look{.background = *color});
  draft.frame(tiled::MapReader(map, references, choices, draft).read());
  draft.apply_properties();
  return draft;
}

}  // namespace rushlight::flat
