#pragma once

#include "formats/flat/marks.hpp"
#include "formats/flat/readers.hpp"
#include "formats/flat/tiled_classes.hpp"
#include "formats/flat/tiled_element.hpp"
#include "formats/flat/tiled_geometry.hpp"

// The parts of the Tiled reader.
namespace rushlight::flat::tiled {

/// The flips in the high bits of a global tile id.
inline Flip flip_of(std::uint32_t gid) {
  return {(gid >> 31 & 1) != 0, (gid >> 30 & 1) != 0, (gid >> 29 & 1) != 0};
}

/// The global tile ids of a <data> or a <chunk>, which must be `count`. `data` gives the encoding.
std::vector<std::uint32_t> decode_cells(const Element& data, std::string_view content, std::size_t count);

/// What is wrong with a tile. It counts only if the map uses the tile.
struct TileFault {
  enum Kind { out_of_reach, lost_file, remark };
  Error error;
  Kind kind = remark;
};

struct TileEntry {
  TileId id;
  vec2 offset{0};
  vec2 anchor{0, 1};  ///< Where an object's position lies on it, from 0 to 1.
  bool keeps_aspect = false;
  vec2 gap{0};    ///< On each side of it, in a cell that it is fitted to.
  TileId turned;  ///< Takes its place in a cell that is flipped diagonally, if the gaps differ.
  std::string type;
  Properties own_properties;
  std::vector<TileFault> faults;
};

/// The tilesets of a map and of its templates. A tile that has lost its art is not drawn, and keeps all else.
class Tilesets {
 public:
  /// Tilesets by their first global id.
  using Numbering = std::map<std::uint32_t, std::size_t>;

  Tilesets(Draft& draft, Classes& classes, const MapChoices& choices, const Geometry& geometry)
      : draft_(draft), level_(draft.level), classes_(classes), choices_(choices), geometry_(geometry) {}

  /// Reads the tilesets of a map or a template.
  Numbering add(const Element& owner, const References& references);
  TileEntry& use(const Numbering& numbering, std::uint32_t gid);
  Cell use_in_cell(const Numbering& numbering, std::uint32_t gid);
  /// Names the tiles that were used and do not exist.
  void warn_of_stale_tiles() const;

 private:
  struct Set {
    std::string name;
    std::map<int, TileEntry> tiles;
    TileEntry blank;    ///< Stands for any tile that it lacks.
    bool lost = false;  ///< Its file or its image is, so that nobody knows which tiles it has.
    std::set<int> stale;
  };

  std::size_t add_set(const Element& element, const References& references);
  void read_tiles(const Element& element, const References& references, Set& set);
  Tile add_image(const Element& image, const References& references, const Properties& marks, TileEntry& entry);
  Tile collection_tile(const Element& tile, const References& references, const Properties& marks, TileEntry& entry);
  void animate(Set& set, const std::map<int, const Element*>& described);
  TileEntry& blank_of(Set& set);

  Draft& draft_;
  Level& level_;
  Classes& classes_;
  const MapChoices& choices_;
  const Geometry& geometry_;
  int tile_count_ = 0;
  std::vector<Set> sets_;
  Set unnumbered_;  ///< For global ids below the first tileset's.
  std::map<std::filesystem::path, std::size_t> by_path_;
};

/// An object's shape, as `space` shows it. It has no points if the object has no extent.
Outline outline_of(const Element& object, const Placement& space);

class Objects {
 public:
  Objects(Draft& draft, Classes& classes, Tilesets& tilesets, const Tilesets::Numbering& numbering,
          const References& references)
      : draft_(draft),
        level_(draft.level),
        classes_(classes),
        tilesets_(tilesets),
        numbering_(numbering),
        references_(references) {}

  /// `space` takes the objects' numbers to the world.
  void add(const Element& group, LayerId layer, const Placement& space);

 private:
  struct Template {
    Element object;
    Tilesets::Numbering numbering;
  };

  const Template& find_template(std::string_view name);
  PlacedObject place(Element object, const Placement& space);
  void show_tile(PlacedObject& placed, const Element& object, const TileEntry& entry, Flip flip) const;

  Draft& draft_;
  Level& level_;
  Classes& classes_;
  Tilesets& tilesets_;
  const Tilesets::Numbering& numbering_;
  const References& references_;
  std::map<std::string, Template, std::less<>> templates_;
};

}  // namespace rushlight::flat::tiled
