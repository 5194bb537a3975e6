#include "core/files.hpp"
#include "formats/flat/tiled_parts.hpp"

namespace rushlight::flat::tiled {
namespace {

/// In all the tilesets of a map.
constexpr int max_tiles = 1 << 19;

vec2 anchor_of(const std::string& alignment) {
  const auto has = [&](std::string_view word) { return alignment.find(word) != std::string::npos; };
  if (alignment == "unspecified") return {0, 1};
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

void describe(Tile& tile, const Element& element) {
  tile.properties = element.properties();
  for (const Element& object : element.child("objectgroup").children) {
    if (Outline shape = outline_of(object); !shape.points.empty()) tile.shapes.push_back(std::move(shape));
  }
  Casts casts = Casts::automatic;
  Marks(tile.properties).take(casts, tile.shapes.empty() ? Casts::box : Casts::shapes);
  if (casts == Casts::alpha) fail(ErrorCode::format, "occluder: alpha is set on a layer or an object, not on a tile");
  if (casts == Casts::none) tile.shapes.clear();
  if (casts == Casts::box)
    tile.shapes = {rectangle({static_cast<float>(tile.area.width), static_cast<float>(tile.area.height)})};
}

/// For a tileset that is drawn at the size of the map's grid.
void fit_to_cell(Tile& tile, vec2 cell, bool keep_aspect) {
  const vec2 size(tile.area.width, tile.area.height), stretch = cell / size;
  const vec2 scale = keep_aspect ? vec2(std::min(stretch.x, stretch.y)) : stretch, gap = (cell - size * scale) * 0.5f;
  tile.scale = {scale.x, scale.y};
  tile.offset = {tile.offset.x * scale.x + gap.x, tile.offset.y * scale.y - gap.y};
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
    // Tiled's own tileset for automapping rules has no file.
    if (!element.text("source").starts_with(":/")) {
      const Element external = read_element(path, "tileset");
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

void Tilesets::read_tiles(const Element& element, const References& references, Set& set) {
  set.name = element.text("name");
  const Properties marks = merged(choices_.tilesets, element.properties());
  const auto whole_of = [&](const Element& image, const Properties& own_marks) {
    try {
      if (!image.has("source")) fail(ErrorCode::format, "has its image embedded; save that as a file");
      return sheets_.add(level_.scene, image.text("source"), references, own_marks, image.color("trans"));
    } catch (const Error& error) {
      if (error.code() == ErrorCode::limit) throw;
      set.failure = error;
      return Tile{};
    }
  };

  std::map<int, Tile> tiles;
  if (const Element& image = element.child("image")) {
    if (const Tile whole = whole_of(image, marks); whole.sheet) tiles = cut_up(element, whole, tile_count_);
  }
  std::map<int, const Element*> described;
  for (const Element& tile : element.children) {
    if (tile.tag != "tile") continue;
    tile.at([&] {
      const int id = tile.count("id", {});
      if (const Element& image = tile.child("image")) {
        const Tile whole = whole_of(image, merged(tile.properties(), marks));
        const Rect area{tile.count("x", 0), tile.count("y", 0), tile.count("width", whole.area.width, 1),
                        tile.count("height", whole.area.height, 1)};
        if (whole.sheet) tiles[id] = {whole.sheet, area};
      }
      if (!tiles.contains(id)) return;
      describe(tiles[id], tile);
      described[id] = &tile;
    });
  }

  const vec2 offset(element.child("tileoffset").number("x"), element.child("tileoffset").number("y"));
  const vec2 anchor = anchor_of(element.text("objectalignment", "unspecified"));
  const bool fits_cell = element.text("tilerendersize") == "grid",
             keeps_aspect = element.text("fillmode") == "preserve-aspect-fit";
  for (auto& [id, tile] : tiles) {
    tile.offset = {offset.x, offset.y};
    if (fits_cell) fit_to_cell(tile, vec2(cell_size_.width, cell_size_.height), keeps_aspect);
    set.tiles.emplace_hint(set.tiles.end(), id, TileEntry{level_.scene.add(tile), "", offset, anchor});
  }
  // An animation shows the still tiles, so those that it replaces are kept until all are made.
  const std::map<int, TileEntry> still = set.tiles;
  for (const auto& entry : described) {
    const Element& description = *entry.second;
    Tile& tile = tiles[entry.first];
    set.tiles[entry.first].type = description.text("type", description.text("class"));
    description.at([&] {
      for (const Element& frame : description.child("animation").children) {
        const auto shown = still.find(frame.count("tileid", {}));
        if (shown == still.end() && set.failure) throw Error(*set.failure);
        if (shown == still.end())
          fail(ErrorCode::format, "its animation shows tile {}, which is not in the tileset", frame.text("tileid"));
        tile.animation.push_back({shown->second.id, static_cast<float>(frame.count("duration", {})) / 1000});
      }
      if (!tile.animation.empty()) set.tiles[entry.first].id = level_.scene.add(tile);
    });
  }
}

const TileEntry& Tilesets::find(const Numbering& numbering, std::uint32_t gid) const {
  gid &= 0x0fffffff;
  const auto after = numbering.upper_bound(gid);
  if (after == numbering.begin()) fail(ErrorCode::format, "tile {} is in none of the map's tilesets", gid);
  const auto& [first, index] = *std::prev(after);
  const Set& set = sets_[index];
  const auto found = set.tiles.find(static_cast<int>(gid - first));
  if (found != set.tiles.end()) return found->second;
  if (set.failure) fail(set.failure->code(), "tileset \"{}\": {}", set.name, set.failure->what());
  fail(ErrorCode::format, "tile {} would be number {} of tileset \"{}\", which has no such tile", gid, gid - first,
       set.name);
}

}  // namespace rushlight::flat::tiled
