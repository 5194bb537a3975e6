#pragma once

#include <string_view>

#include "core/math.hpp"
#include "rushlight/flat/scene.hpp"

// The dungeon's pixel art.
namespace rushlight::flat::dungeon {

inline constexpr int cell = 16, columns = 30, rows = 17;

/// `#` is the top of a wall, and the cell below it shows its face. The letters are things that stand or hang there.
inline constexpr std::string_view plan[rows] = {
    "##############################", "#..t....t..###..t..f...f..t..#", "#bb......k.###..............b#",
    "#b.........###...............#", "#.................P.....P....#", "#..................=====.....#",
    "#....k.............=====.....#", "#..........###.....==B==.....#", "#b.........###.....=====.....#",
    "####...#######.....=====.....#", "#...........##....P.....P....#", "#.C.........##...............#",
    "#.........C.##b...........bkb#", "#...........######...#########", "#..c....................t....#",
    "#.C....c.c...................#", "##############################",
};

constexpr char plan_at(int column, int row) {
  return column < 0 || row < 0 || column >= columns || row >= rows ? '#' : plan[row][column];
}

inline void put(Image& image, int x, int y, vec3 color) {
  std::uint8_t* texel = &image.values<std::uint8_t>()[4 * (static_cast<std::size_t>(y) * image.width() + x)];
  for (int c = 0; c < 3; ++c) texel[c] = static_cast<std::uint8_t>(glm::clamp(color[c], 0.0f, 255.0f));
  texel[3] = 255;
}

/// The floor and walls of the whole plan, with normals.
Sheet draw_masonry();

struct Figures {
  TileId hero, skeleton, slime, bat, wisp, flame, fire, sconce, brazier, pillar, barrel, crate, crystal, shard, banner;
};
Figures add_figures(Scene& scene);

}  // namespace rushlight::flat::dungeon
