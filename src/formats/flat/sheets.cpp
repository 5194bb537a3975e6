#include "formats/flat/sheets.hpp"

#include <cstring>

#include "core/error.hpp"
#include "core/files.hpp"
#include "flat/scene/scene_data.hpp"
#include "flat/scene/validation.hpp"
#include "formats/flat/marks.hpp"
#include "formats/flat/omissions.hpp"
#include "image/codecs.hpp"

namespace rushlight::flat {
namespace {

constexpr const char* art_marks[] = {"normal_map", "emission_map", "green_down", "red_left", "bevel"};

Properties art_marks_of(const Properties& properties) {
  Properties marks;
  for (const char* mark : art_marks) {
    if (const Property* value = PropertyReader(properties).find(mark)) marks[mark] = *value;
  }
  return marks;
}

Image read_art(const std::filesystem::path& path) {
  Image image = read_image(path);
  if (image.type() != PixelType::uint8)
    fail(ErrorCode::format, "{}: 2D art must be PNG, JPEG, WebP or GIF", to_utf8(path));
  return image;
}

/// With `omissions`, an image that cannot be read is noted there, and is empty.
Image read_art(const std::filesystem::path& path, Omissions* omissions) {
  if (!omissions) return read_art(path);
  Image image;
  if (const auto failure = failure_of([&] { image = read_art(path); })) omissions->note_file(*failure);
  return image;
}

Size measure_art(const std::filesystem::path& path) {
  if (extension_of(path) == ".aseprite" || extension_of(path) == ".ase")
    fail(ErrorCode::format, "{} must be exported as PNG", to_utf8(path));
  const Size size = claimed_size(read_file(path));
  return size.width > 0 ? size : read_art(path).size();
}

Image read_map_beside(const std::filesystem::path& path, const References& references, Size size,
                      std::initializer_list<std::string_view> endings, Omissions* omissions) {
  for (const std::string_view ending : endings) {
    for (const std::string& extension : {to_utf8(path.extension()), std::string(".png")}) {
      const auto beside = references.from(path).find(fmt::format("{}{}{}", to_utf8(path.stem()), ending, extension));
      if (!beside || !is_file(*beside)) continue;
      Image map = read_art(*beside, omissions);
      if (map.size() == size || map.width() == 0) return map;
      warn("{} is not used: it is {}x{}, and {} is {}x{}", to_utf8(*beside), map.width(), map.height(),
           to_utf8(path.filename()), size.width, size.height);
      break;
    }
  }
  return {};
}

Sheet read_sheet(const std::filesystem::path& path, const References& references, const Properties& properties,
                 std::optional<Rgba> key, Omissions* omissions) {
  const PropertyReader marks(properties);
  Sheet sheet{read_art(path, omissions)};
  if (sheet.color.width() == 0) return sheet;
  const auto read_map = [&](std::string_view mark, std::initializer_list<std::string_view> endings) {
    const std::string name = marks.text(mark);
    if (name == "false") return Image();
    return name.empty() ? read_map_beside(path, references, sheet.color.size(), endings, omissions)
                        : read_art(references.resolve(name), omissions);
  };
  sheet.normal = read_map("normal_map", {"_n", "_normal"});
  sheet.emission = read_map("emission_map", {"_emission"});
  marks.take("green_down", sheet.normal_format.green_down);
  marks.take("red_left", sheet.normal_format.red_left);
  marks.take("bevel", sheet.bevel);
  const std::span<std::uint8_t> values = sheet.color.values<std::uint8_t>();
  for (std::size_t at = 0; key && at < values.size(); at += 4) {
    if (values[at] == key->r && values[at + 1] == key->g && values[at + 2] == key->b) values[at + 3] = 0;
  }
  return sheet;
}

}  // namespace

SheetId Sheets::reserve(Scene& scene, Size size) {
  constexpr std::int64_t max_pixels = 1 << 29;
  if ((pixels_ += std::int64_t{size.width} * size.height) > max_pixels)
    fail(ErrorCode::limit, "the scene's images have more than {} pixels in all", max_pixels);
  return SceneData::reserve_sheet(scene, size);
}

Tile Sheets::add(Scene& scene, Source source) {
  const std::optional<Rgba>& key = source.key;
  std::string treatment = key ? fmt::format("{},{},{}", key->r, key->g, key->b) : "";
  for (const char* mark : art_marks) treatment += "\n" + PropertyReader(source.marks).text(mark);
  Tile& whole = known_[{source.path.lexically_normal(), treatment}];
  if (!whole.sheet) {
    source.size = measure_art(source.path);
    whole = {reserve(scene, source.size), {0, 0, source.size.width, source.size.height}};
  }
  sources_.try_emplace(whole.sheet.index, source).first->second.needed |= source.needed;
  return whole;
}

Tile Sheets::add(Scene& scene, std::string_view name, const References& references, const Properties& properties) {
  return add(scene, {references.resolve(name), {}, references, art_marks_of(properties)});
}

Sheets::Attempt Sheets::try_add(Scene& scene, std::string_view name, const References& references,
                                const Properties& properties, std::optional<Rgba> key) {
  const std::filesystem::path path = references.resolve(name);
  if (const auto known = unreadable_.find(path); known != unreadable_.end()) return {{}, known->second};
  Attempt attempt;
  attempt.failure = failure_of([&] {
    attempt.whole = add(scene, {path, {}, references, art_marks_of(properties), key, /*needed=*/false});
  });
  if (attempt.failure) unreadable_.emplace(path, *attempt.failure);
  return attempt;
}

TileId Sheets::add_tiled(Scene& scene, SheetId source, const Tiling& tiling) {
  const Size size{tiling.x.filled, tiling.y.filled};
  if (std::max(size.width, size.height) > Image::max_side)
    fail(ErrorCode::limit, "a repeated image may fill at most {} pixels a side, not {}x{}", Image::max_side, size.width,
         size.height);
  TileId& id = tiled_[{source.index, tiling}];
  if (!id) id = scene.add(Tile{reserve(scene, size)});
  return id;
}

void Sheets::unpack(Scene& scene) const {
  std::map<std::uint32_t, const std::pair<std::uint32_t, Tiling>*> recipes;
  std::map<std::uint32_t, Sheet> kept;  // Sheets come in the order of adding, so a source comes before what it makes.
  for (const auto& [recipe, tile] : tiled_) {
    recipes[scene.get(tile).sheet.index] = &recipe;
    kept.try_emplace(recipe.first);
  }
  Omissions omissions;
  SceneData::fill_sheets(scene, [&](SheetId id) {
    if (const auto recipe = recipes.find(id.index); recipe != recipes.end())
      return tile_sheet(kept.at(recipe->second->first), recipe->second->second);
    const Source& source = sources_.at(id.index);
    Sheet sheet =
        read_sheet(source.path, source.references, source.marks, source.key, source.needed ? nullptr : &omissions);
    if (sheet.color.width() == 0) return sheet;
    at_place(to_utf8(source.path), [&] {
      if (sheet.color.size() != source.size) fail(ErrorCode::format, "its size changed while it was being read");
      validate(sheet);
    });
    if (kept.contains(id.index)) kept[id.index] = sheet;
    return sheet;
  });
}

Sheet load_sheet(const std::filesystem::path& path) {
  return read_sheet(path, References(path), {}, {}, nullptr);
}

TileId add_plain_tile(Scene& scene, Rgba color, Tile tile) {
  Sheet sheet{Image({tile.area.width, tile.area.height}, 4, PixelType::uint8)};
  const std::span<std::byte> bytes = sheet.color.bytes();
  for (std::size_t at = 0; at < bytes.size(); at += sizeof color) std::memcpy(&bytes[at], &color, sizeof color);
  tile.sheet = scene.add(sheet);
  return scene.add(std::move(tile));
}

}  // namespace rushlight::flat
