#include <algorithm>

#include "game.hpp"

namespace voxels {

void draw_hud(Image& picture, int slot) {
  static const Image atlas = paint_atlas();
  const int scale = std::max(picture.height() / 300, 1);
  const Size size{picture.width() / scale, picture.height() / scale};
  const auto put = [&](int x, int y, const std::uint8_t* color) {
    if (x < 0 || y < 0 || x >= size.width || y >= size.height || color[3] == 0) return;
    for (int dot = 0; dot < scale * scale; ++dot) {
      const std::size_t pixel = std::size_t{1} * (y * scale + dot / scale) * picture.width() + x * scale + dot % scale;
      std::copy_n(color, 4, &picture.values<std::uint8_t>()[4 * pixel]);
    }
  };
  constexpr std::uint8_t white[] = {255, 255, 255, 255}, slate[] = {36, 36, 42, 255};
  for (const int along : {-4, -3, -2, 2, 3, 4}) {
    put(size.width / 2 + along, size.height / 2, white);
    put(size.width / 2, size.height / 2 + along, white);
  }

  constexpr int border = 2, box = tile_side + 2 * border, count = hotbar.size();
  for (int index = 0; index < count; ++index) {
    const int left = (size.width - count * box) / 2 + index * box, top = size.height - box - 4;
    const int tile = static_cast<int>(look_of(hotbar[index]).side);
    for (int dot = 0; dot < box * box; ++dot) {
      const int x = dot % box, y = dot / box, inset = std::min({x, y, box - 1 - x, box - 1 - y});
      put(left + x, top + y, inset == 0 && index == slot ? white : slate);
      if (inset < border) continue;
      const int u = tile % tiles_across * tile_side + x - border, v = tile / tiles_across * tile_side + y - border;
      put(left + x, top + y, &atlas.values<std::uint8_t>()[4 * (v * atlas.width() + u)]);
    }
  }
}

}  // namespace voxels
