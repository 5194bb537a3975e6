#include <fmt/format.h>

#include "core/files.hpp"
#include "flat/scene/cell_layout.hpp"
#include "formats/flat/tiled_parts.hpp"

namespace rushlight::flat::tiled {
namespace {

/// In all the tilesets of a map.
constexpr int max_tiles = 1 << 19;
constexpr std::size_t most_stale_named = 8;

vec2 anchor_of(const std::string& alignment, Orientation orientation) {
  const auto has = [&](std::string_view word) { return alignment.find(word) != std::string::npos; };
  if (alignment == "unspecified") return {orientation == Orientation::isometric ? 0.5f : 0, 1};
  return {has("left") ? 0 : has("right") ? 1 : 0.5f, has("top") ? 0 : has("bottom") ? 1 : 0.5f};
}

/// The tiles that lie in a grid on one image.
std::map<int, Tile> cut_up(const Element& tileset, const Tile& whole, int& total) {
  const Rect size = whole.area;
  const int width = tileset.count("tilewidth", {}, 1, Image::max_side),
            height = tileset.count("tileheight", {}, 1, Image::max_side);
  const int margin = tileset.count("margin", 0, 0, Image::max_side),
            spacing = tileset.count("spacing", 0, 0, Image::max_side);
  const int columns = std::max((size.width - margin + spacing) / (width + spacing), 0);
  if (const int saved = tileset.count("columns", 0); saved > 0 && saved != columns) {
    warn("tileset \"{:.60}\" was saved with {} columns, and its image now has {}, so its tiles have moved",
         tileset.text("name"), saved, columns);
  }
  const int count = columns * std::max((size.height - margin + spacing) / (height + spacing), 0);
  if ((total += count) > max_tiles) fail(ErrorCode::limit, "the map's tilesets have more than {} tiles", max_tiles);
  std::map<int, Tile> tiles;
  for (int id = 0; id < count; ++id) {
    const Rect area{margin + id % columns * (width + spacing), margin + id / columns * (height + spacing), width,
                    height};
    tiles.emplace_hint(tiles.end(), id, Tile{whole.sheet, area});
  }
  return tiles;
}

/// The diamond or hexagon that a tile stands on, in its texels.
Outline cell_under(vec2 size, const CellLayout& layout, const Element& tileset) {
  const vec2 offset(tileset.child("tileoffset").number("x"), tileset.child("tileoffset").number("y"));
  const vec2 scale = tileset.text("tilerendersize") == "grid" ? size / layout.size() : vec2(1);
  Outline outline;
  for (const CellLayout::Side& side : layout.sides()) {
    const vec2 corner = (side.segment.from - vec2(0, layout.size().y)) * scale + vec2(0, size.y) - offset;
    if (side.segment.from != side.segment.to) outline.points.push_back({corner.x, corner.y});
  }
  return outline;
}

void describe(Tile& tile, const Element& element, const Element& tileset, const Geometry& map) {
  for (const Element& object : element.child("objectgroup").children) {
    if (Outline shape = outline_of(object, collision_space(tileset, tile.area)); !shape.points.empty())
      tile.shapes.push_back(std::move(shape));
  }
  Casts casts = Casts::automatic;
  PropertyReader(tile.properties).take(casts, tile.shapes.empty() ? Casts::box : Casts::shapes);
  if (casts == Casts::alpha) fail(ErrorCode::format, "occluder: alpha is set on a layer or an object, not on a tile");
  if (casts == Casts::none) tile.shapes.clear();
  if (casts != Casts::box) return;
  const CellLayout layout(map.cell_size, map.grid);
  const vec2 size(tile.area.width, tile.area.height);
  tile.shapes = {layout.orthogonal() ? rectangle({size.x, size.y}) : cell_under(size, layout, tileset)};
}

/// For a tileset that is drawn at the size of the map's grid. Returns the gap on each side.
vec2 fit_to_cell(Tile& tile, vec2 cell, bool keep_aspect) {
  const vec2 size(tile.area.width, tile.area.height), stretch = cell / size;
  const vec2 scale = keep_aspect ? vec2(std::min(stretch.x, stretch.y)) : stretch, gap = (cell - size * scale) * 0.5f;
  tile.scale = {scale.x, scale.y};
  tile.offset = {tile.offset.x * scale.x + gap.x, tile.offset.y * scale.y - gap.y};
  return gap;
}

template <class... Arguments>
TileFault remark(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  return {Error(ErrorCode::format, fmt::vformat(format, fmt::make_format_args(arguments...)))};
}

}  // namespace

Tilesets::Numbering Tilesets::add(const Element& owner, const References& references) {
  Numbering numbering;
  for (const Element& element : owner.children) {
    if (element.tag != "tileset") continue;
    element.at([&] { numbering[element.count("firstgid", {}, 1)] = add_set(element, references); });
  }
  return numbering;
}

std::size_t Tilesets::add_set(const Element& element, const References& references) {
  Set set;
  if (element.has("source")) {
    const std::filesystem::path path = references.resolve(element.text("source"));
    const auto [known, is_new] = by_path_.try_emplace(path.lexically_normal(), sets_.size());
    if (!is_new) return known->second;
    Element external;
    if (const auto failure = failure_of([&] { external = read_element(path, "tileset"); })) {
      set.lost = true;
      set.blank.faults.push_back({*failure, TileFault::lost_file});
    } else {
      at_place(to_utf8(path), [&] { read_tiles(external, references.from(path), set); });
    }
  } else {
    read_tiles(element, references, set);
  }
  Tileset& listed = level_.tilesets.emplace_back(Tileset{set.name});
  for (const auto& [id, entry] : set.tiles) listed.tiles.emplace_hint(listed.tiles.end(), id, entry.id);
  sets_.push_back(std::move(set));
  return sets_.size() - 1;
}

/// With no sheet, and a fault in `entry`, if it cannot be had.
Tile Tilesets::add_image(const Element& image, const References& references, const Properties& marks,
                         TileEntry& entry) {
  const std::string source = image.text("source");
  if (source.empty()) {
    entry.faults.push_back(remark("an image that is embedded in a tileset is not drawn; save it as a file"));
    return {};
  }
  Sheets::Attempt attempt;
  const std::optional<Rgba> key = image.color("trans");
  if (const auto refusal =
          failure_of([&] { attempt = draft_.sheets.try_add(level_.scene, source, references, marks, key); }))
    entry.faults.push_back({*refusal, TileFault::out_of_reach});
  if (attempt.failure) entry.faults.push_back({*attempt.failure, TileFault::lost_file});
  return attempt.whole;
}

Tile Tilesets::collection_tile(const Element& tile, const References& references, const Properties& marks,
                               TileEntry& entry) {
  const Element& image = tile.child("image");
  const Tile whole = add_image(image, references, marks, entry);
  const auto side = [&](const char* name, int measured) {
    return tile.count(name, whole.sheet ? measured : std::max(image.count(name, 0), 1), 1);
  };
  const Rect area{tile.count("x", 0), tile.count("y", 0), side("width", whole.area.width),
                  side("height", whole.area.height)};
  if (area.width <= whole.area.width - area.x && area.height <= whole.area.height - area.y) return {whole.sheet, area};
  if (whole.sheet)
    entry.faults.push_back(
        remark("tile {} lies outside {:.200}, and is not drawn", tile.text("id"), image.text("source")));
  return {.area = {0, 0, std::min(area.width, Image::max_side), std::min(area.height, Image::max_side)}};
}

void Tilesets::read_tiles(const Element& element, const References& references, Set& set) {
  set.name = element.text("name");
  if (element.child("tileproperties"))
    draft_.omissions.note("tileset \"{:.60}\": tileproperties is not read; save it again in a later Tiled", set.name);
  const Properties marks = merged(choices_.tilesets, classes_.resolved(element, "tileset"));
  std::map<int, Tile> tiles;
  if (const Element& image = element.child("image")) {
    const Tile whole = add_image(image, references, marks, set.blank);
    set.lost = !whole.sheet;
    if (whole.sheet) tiles = cut_up(element, whole, tile_count_);
  }
  std::map<int, const Element*> described;
  for (const Element& tile : element.children) {
    if (tile.tag != "tile") continue;
    tile.at([&] {
      const int id = tile.count("id", {});
      if (!tile.child("image") && !set.lost && !tiles.contains(id)) return;
      TileEntry& entry = set.tiles[id];
      Properties properties = classes_.resolved(tile, "tile");
      if (tile.child("image")) {
        tiles[id] = collection_tile(tile, references, merged(properties, marks), entry);
      } else if (set.lost) {
        tiles[id].area = {0, 0, element.count("tilewidth", {}, 1), element.count("tileheight", {}, 1)};
        entry.faults = set.blank.faults;
      }
      tiles[id].properties = std::move(properties);
      describe(tiles[id], tile, element, geometry_);
      entry.type = class_of(tile);
      entry.own_properties = classes_.own(tile);
      described[id] = &tile;
    });
  }

  const vec2 offset(element.child("tileoffset").number("x"), element.child("tileoffset").number("y"));
  const vec2 anchor = set.blank.anchor =
      anchor_of(element.text("objectalignment", "unspecified"), geometry_.grid.orientation);
  const bool fits_cell = element.text("tilerendersize") == "grid",
             keeps_aspect = element.text("fillmode") == "preserve-aspect-fit";
  for (auto& [id, tile] : tiles) {
    TileEntry& entry = set.tiles[id];
    entry.offset = offset;
    entry.anchor = anchor;
    entry.keeps_aspect = keeps_aspect;
    tile.offset = {offset.x, offset.y};
    if (fits_cell)
      entry.gap = fit_to_cell(tile, vec2(geometry_.cell_size.width, geometry_.cell_size.height), keeps_aspect);
    entry.id = level_.scene.add(std::move(tile));
  }
  animate(set, described);
}

void Tilesets::animate(Set& set, const std::map<int, const Element*>& described) {
  // An animation shows the still tiles, so none is replaced until all are made.
  std::map<int, TileEntry> animated;
  for (const auto& [id, description] : described) {
    const std::vector<Element>& frames = description->child("animation").children;
    if (frames.empty()) continue;
    TileEntry& entry = animated[id] = set.tiles.at(id);
    Tile tile = level_.scene.get(entry.id);
    description->at([&, &id = id] {
      for (const Element& frame : frames) {
        const auto found = set.tiles.find(frame.count("tileid", {}));
        const TileEntry& shown = found != set.tiles.end() ? found->second : blank_of(set);
        const Tile& art = level_.scene.get(shown.id);
        if (!shown.faults.empty()) {
          entry.faults.push_back(shown.faults.front());
        } else if (!art.sheet) {
          entry.faults.push_back(remark("tileset \"{:.60}\" has no tile {}, so a frame of tile {} is not drawn",
                                        set.name, frame.count("tileid", {}), id));
        } else if (art.area.width != tile.area.width || art.area.height != tile.area.height) {
          entry.faults.push_back(
              remark("tileset \"{:.60}\": the frames of tile {} are not stretched to its size", set.name, id));
        }
        tile.animation.push_back({shown.id, static_cast<float>(frame.count("duration", {})) / 1000});
      }
      entry.id = level_.scene.add(std::move(tile));
    });
  }
  for (auto& [id, entry] : animated) set.tiles[id] = std::move(entry);
}

TileEntry& Tilesets::blank_of(Set& set) {
  if (!set.blank.id)
    set.blank.id = level_.scene.add(Tile{.area = {0, 0, geometry_.cell_size.width, geometry_.cell_size.height}});
  return set.blank;
}

TileEntry& Tilesets::use(const Numbering& numbering, std::uint32_t gid) {
  gid &= 0x0fffffff;
  const auto after = numbering.upper_bound(gid);
  const bool numbered = after != numbering.begin();
  Set& set = numbered ? sets_[std::prev(after)->second] : unnumbered_;
  const auto id = static_cast<int>(numbered ? gid - std::prev(after)->first : gid);
  const auto found = set.tiles.find(id);
  if (found == set.tiles.end() && !set.lost && set.stale.size() <= most_stale_named) set.stale.insert(id);
  TileEntry& entry = found != set.tiles.end() ? found->second : blank_of(set);
  for (const auto& [error, kind] : entry.faults) {
    if (kind == TileFault::out_of_reach) fail(error.code(), "tileset \"{}\": {}", set.name, error.what());
    if (kind == TileFault::lost_file) draft_.omissions.note_file(error);
    if (kind == TileFault::remark) draft_.omissions.note("{}", error.what());
  }
  entry.faults.clear();
  return entry;
}

Cell Tilesets::use_in_cell(const Numbering& numbering, std::uint32_t gid) {
  TileEntry& entry = use(numbering, gid);
  const Flip flip = flip_of(gid);
  if (geometry_.grid.orientation == Orientation::hexagonal) {
    // The bit of the diagonal flip stands for 60 degrees here, and the next for 120.
    return {entry.id, {flip.horizontal, flip.vertical}, flip.diagonal + 2 * static_cast<int>(gid >> 28 & 1)};
  }
  if (!flip.diagonal || entry.gap.x == entry.gap.y) return {entry.id, flip};
  if (!entry.turned) {
    // The gaps turn with the art.
    Tile tile = level_.scene.get(entry.id);
    const float step = entry.gap.y - entry.gap.x;
    tile.offset = {tile.offset.x + step, tile.offset.y + step};
    entry.turned = level_.scene.add(std::move(tile));
  }
  return {entry.turned, flip};
}

void Tilesets::warn_of_stale_tiles() const {
  const auto listed = [](const std::set<int>& ids) {
    return fmt::format("{}{}", fmt::join(ids, ", "), ids.size() > most_stale_named ? " or others" : "");
  };
  if (!unnumbered_.stale.empty())
    warn("no tileset has the global id {}, which the map uses; nothing is drawn there", listed(unnumbered_.stale));
  for (const Set& set : sets_) {
    if (!set.stale.empty())
      warn("tileset \"{:.60}\" has no tile {}, which the map uses; nothing is drawn there", set.name,
           listed(set.stale));
  }
}

}  // namespace rushlight::flat::tiled
