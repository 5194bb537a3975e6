#include <webp/decode.h>

#include "core/error.hpp"
#include "image/codecs.hpp"

namespace rushlight {

Image decode_webp(Bytes bytes) {
  constexpr double most_pixels_per_byte = 1e9;  // A few bytes fill any size with one colour.
  const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
  int width = 0, height = 0;
  if (WebPGetInfo(data, bytes.size(), &width, &height)) {
    Image image(checked_size(width, height, bytes.size(), most_pixels_per_byte), 4, PixelType::uint8);
    const auto pixels = image.values<std::uint8_t>();
    if (WebPDecodeRGBAInto(data, bytes.size(), pixels.data(), pixels.size(), width * 4)) return image;
  }
  fail(ErrorCode::format, "the WebP is cut off, damaged or animated");
}

}  // namespace rushlight
