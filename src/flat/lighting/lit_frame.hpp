#pragma once

#include "flat/planes.hpp"

namespace rushlight::flat {

/// The light and the walls of a whole frame. The buffers need them all at once, and bounce light the walls.
struct LitFrame {
  int columns = 0;
  std::vector<BlockLight> light;
  std::vector<BlockMask> walls;

  void resize(Size size, bool with_light) {
    columns = divide_up(size.width, block_side);
    walls.resize(static_cast<std::size_t>(columns) * divide_up(size.height, block_side));
    if (with_light) light.resize(walls.size());
  }

  std::span<BlockLight> light_in(int band) { return std::span(light).subspan(index(0, band * block_side), columns); }
  std::span<BlockMask> walls_in(int band) { return std::span(walls).subspan(index(0, band * block_side), columns); }

  vec3 direct(int x, int y) const { return block(x, y).has_direct ? read(block(x, y).direct, x, y) : vec3(0); }
  vec3 glow(int x, int y) const { return block(x, y).has_glow ? read(block(x, y).glow, x, y) : vec3(0); }
  bool in_wall(int x, int y) const { return walls[index(x, y)].has(x % block_side, y % block_side); }

 private:
  std::size_t index(unsigned x, unsigned y) const { return std::size_t{y / block_side} * columns + x / block_side; }
  const BlockLight& block(int x, int y) const { return light[index(x, y)]; }
  static vec3 read(const BlockColors& colors, unsigned x, unsigned y) {
    const unsigned at = y % block_side * block_side + x % block_side;
    return {colors[0][at], colors[1][at], colors[2][at]};
  }
};

}  // namespace rushlight::flat
