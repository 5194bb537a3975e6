#include "image/webp.hpp"

#include <memory>

#include <webp/decode.h>
#include <webp/demux.h>

#include "core/error.hpp"
#include "image/metadata.hpp"

namespace rushlight {
namespace {

std::string_view chunk_of(const WebPData& file, const char* label) {
  const std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> chunks(WebPDemux(&file), WebPDemuxDelete);
  WebPChunkIterator found{};
  if (!chunks || !WebPDemuxGetChunk(chunks.get(), label, 1, &found)) return {};
  const WebPData chunk = found.chunk;
  WebPDemuxReleaseChunkIterator(&found);
  return {reinterpret_cast<const char*>(chunk.bytes), chunk.size};
}

}  // namespace

Size claimed_webp_size(Bytes bytes) {
  Size size;
  const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
  return WebPGetInfo(data, bytes.size(), &size.width, &size.height) ? size : Size{};
}

Image decode_webp(Bytes bytes, std::string_view name) {
  constexpr double most_pixels_per_byte = 1e9;  // A few bytes fill any size with one colour.
  const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
  int width = 0, height = 0;
  if (WebPGetInfo(data, bytes.size(), &width, &height)) {
    Image image(checked_size(width, height, bytes.size(), most_pixels_per_byte), 4, PixelType::uint8);
    const auto pixels = image.values<std::uint8_t>();
    if (WebPDecodeRGBAInto(data, bytes.size(), pixels.data(), pixels.size(), width * 4)) {
      warn_of_metadata({chunk_of({data, bytes.size()}, "ICCP"), chunk_of({data, bytes.size()}, "EXIF")}, name);
      return image;
    }
  }
  fail(ErrorCode::format, "the WebP is cut off, damaged or animated");
}

}  // namespace rushlight
