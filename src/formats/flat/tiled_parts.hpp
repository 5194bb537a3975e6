#pragma once

#include "formats/flat/marks.hpp"
#include "formats/flat/readers.hpp"
#include "formats/flat/tiled_element.hpp"

// The parts of the Tiled reader.
namespace rushlight::flat::tiled {

/// The flips in the high bits of a global tile id.
inline Flip flip_of(std::uint32_t gid) {
  return {(gid >> 31 & 1) != 0, (gid >> 30 & 1) != 0, (gid >> 29 & 1) != 0};
}

/// The global tile ids of a <data> or a <chunk>, which must be `count`. `data` gives the encoding.
std::vector<std::uint32_t> decode_cells(const Element& data, std::string_view content, std::size_t count);

struct TileEntry {
  TileId id;
  std::string type;
  vec2 offset{0};
  vec2 anchor{0, 1};  ///< Where an object's position lies on it, from 0 to 1.
};

/// The tilesets of a map and of its templates.
class Tilesets {
 public:
  /// Tilesets by their first global id.
  using Numbering = std::map<std::uint32_t, std::size_t>;

  Tilesets(Draft& draft, const MapChoices& choices, Size cell_size)
      : level_(draft.level), sheets_(draft.sheets), choices_(choices), cell_size_(cell_size) {}

  /// Reads the tilesets of a map or a template.
  Numbering add(const Element& owner, const References& references);
  const TileEntry& find(const Numbering& numbering, std::uint32_t gid) const;

 private:
  struct Set {
    std::string name;
    std::map<int, TileEntry> tiles;
    std::optional<Error> failure;  ///< It counts only if one of the tiles that are missing is used.
  };

  std::size_t add_set(const Element& element, const References& references);
  void read_tiles(const Element& element, const References& references, Set& set);

  Level& level_;
  Sheets& sheets_;
  const MapChoices& choices_;
  Size cell_size_;
  int tile_count_ = 0;
  std::vector<Set> sets_;
  std::map<std::filesystem::path, std::size_t> by_path_;
};

/// An object's shape, in the space of its layer. It has no points if the object has no extent.
Outline outline_of(const Element& object);

class Objects {
 public:
  Objects(Draft& draft, Tilesets& tilesets, const Tilesets::Numbering& numbering, const References& references)
      : draft_(draft), level_(draft.level), tilesets_(tilesets), numbering_(numbering), references_(references) {}

  void add(const Element& group, LayerId layer);

 private:
  struct Template {
    Element object;
    Tilesets::Numbering numbering;
  };

  const Template& find_template(std::string_view name);
  PlacedObject place(Element object, vec2 offset);

  Draft& draft_;
  Level& level_;
  Tilesets& tilesets_;
  const Tilesets::Numbering& numbering_;
  const References& references_;
  std::map<std::string, Template, std::less<>> templates_;
};

}  // namespace rushlight::flat::tiled
