#include "formats/flat/tiling.hpp"

#include <algorithm>
#include <cstring>

namespace rushlight::flat {
namespace {

int source_of(const Tiling::Axis& axis, int place) {
  const int first = std::min(axis.first_border, axis.length - 1);
  const int last = std::min(axis.last_border, axis.length - 1 - first);
  if (place >= axis.filled - last) return axis.start + axis.length - (axis.filled - place);
  if (place < first) return axis.start + place;
  const int period = axis.length - first - last;
  return axis.start + first + ((place - first - axis.shift) % period + period) % period;
}

Image tile_image(const Image& source, const Tiling& tiling) {
  constexpr std::size_t texel_bytes = 4;
  if (source.width() == 0) return {};
  Image image({tiling.x.filled, tiling.y.filled}, 4, PixelType::uint8);
  const std::byte* texels = source.bytes().data();
  std::byte* next = image.bytes().data();
  for (int y = 0; y < image.height(); ++y) {
    const int row = source_of(tiling.y, y);
    for (int x = 0; x < image.width(); ++x, next += texel_bytes) {
      const int column = source_of(tiling.x, x);
      if (row >= 0 && row < source.height() && column >= 0 && column < source.width())
        std::memcpy(next, texels + texel_bytes * (static_cast<std::size_t>(row) * source.width() + column),
                    texel_bytes);
    }
  }
  return image;
}

}  // namespace

Sheet tile_sheet(const Sheet& source, const Tiling& tiling) {
  Sheet sheet{.normal_format = source.normal_format, .bevel = source.bevel};
  for (const auto image : {&Sheet::color, &Sheet::normal, &Sheet::emission})
    sheet.*image = tile_image(source.*image, tiling);
  return sheet;
}

}  // namespace rushlight::flat
