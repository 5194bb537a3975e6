#include <algorithm>
#include <cmath>
#include <memory>

#include <spng.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "image/codecs.hpp"
#include "image/metadata.hpp"

namespace rushlight {
namespace {

using Context = std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)>;

void check(int result) {
  if (result == SPNG_IO_EOF) fail(ErrorCode::format, "the PNG is cut off");
  if (result != 0) fail(ErrorCode::format, "bad PNG: {}", spng_strerror(result));
}

int append(spng_ctx*, void* file, void* data, std::size_t size) {
  auto& bytes = *static_cast<std::vector<std::byte>*>(file);
  bytes.insert(bytes.end(), static_cast<std::byte*>(data), static_cast<std::byte*>(data) + size);
  return 0;
}

ImageMetadata metadata_of(const Context& context) {
  ImageMetadata metadata;
  std::uint8_t intent = 0;
  if (spng_iccp iccp{}; spng_get_iccp(context.get(), &iccp) == 0)
    metadata.icc_profile = {iccp.profile, iccp.profile_len};
  if (spng_exif exif{}; spng_get_exif(context.get(), &exif) == 0) metadata.exif = {exif.data, exif.length};
  if (spng_get_srgb(context.get(), &intent) != 0) spng_get_gama(context.get(), &metadata.gamma);
  return metadata;
}

/// `samples` are in the machine's own byte order.
std::vector<std::byte> encode_samples(Size size, int channels, std::uint8_t bits, Bytes samples) {
  constexpr std::array color_types{SPNG_COLOR_TYPE_GRAYSCALE, SPNG_COLOR_TYPE_GRAYSCALE_ALPHA,
                                   SPNG_COLOR_TYPE_TRUECOLOR, SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
  std::vector<std::byte> file;
  const Context context(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
  spng_ihdr header{.width = static_cast<std::uint32_t>(size.width),
                   .height = static_cast<std::uint32_t>(size.height),
                   .bit_depth = bits,
                   .color_type = static_cast<std::uint8_t>(color_types[channels - 1])};
  check(spng_set_png_stream(context.get(), append, &file));
  check(spng_set_ihdr(context.get(), &header));
  // Writing takes longer than rendering a frame, so speed counts for more than size.
  check(spng_set_option(context.get(), SPNG_IMG_COMPRESSION_LEVEL, 1));
  check(spng_set_option(context.get(), SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP));
  check(spng_encode_image(context.get(), samples.data(), samples.size(), SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE));
  return file;
}

}  // namespace

Image decode_png(Bytes bytes, std::string_view name) {
  constexpr double most_pixels_per_byte = 8 * 1032;  // One bit a pixel, at deflate's best ratio.
  constexpr std::size_t most_metadata_bytes = 256 << 20;
  const Context context(spng_ctx_new(0), spng_ctx_free);
  check(spng_set_chunk_limits(context.get(), most_metadata_bytes, most_metadata_bytes));
  check(spng_set_png_buffer(context.get(), bytes.data(), bytes.size()));
  spng_ihdr header{};
  check(spng_get_ihdr(context.get(), &header));
  Image image(checked_size(header.width, header.height, bytes.size(), most_pixels_per_byte), 4, PixelType::uint8);
  check(spng_decode_image(context.get(), image.bytes().data(), image.bytes().size(), SPNG_FMT_RGBA8, SPNG_DECODE_TRNS));
  // An APNG says so in a chunk of eight bytes before its pixels.
  const std::string_view text = as_text(bytes), animation_chunk("\0\0\0\10acTL", 8);
  if (text.substr(0, text.find("IDAT")).find(animation_chunk) != std::string_view::npos)
    warn("{}: only the first of its frames is read", name);
  warn_of_metadata(metadata_of(context), name);
  return image;
}

std::vector<std::byte> encode_png(const Image& image) {
  return encode_samples(image.size(), image.channels(), 8, image.bytes());
}

DepthPng encode_depth_png(const Image& metres, double scale) {
  if (metres.type() != PixelType::float32 || metres.channels() != 1)
    fail(ErrorCode::invalid_argument, "a depth image must have one float32 channel");
  if (!(scale > 0 && std::isfinite(scale))) fail(ErrorCode::invalid_argument, "scale: must be above 0, got {}", scale);
  DepthPng png{.range = UINT16_MAX / scale};
  std::vector<std::uint16_t> samples(metres.values<float>().size());
  std::ranges::transform(metres.values<float>(), samples.begin(), [&](float depth) {
    const double units = std::round(depth * scale);
    png.has_lost_pixels |= units > UINT16_MAX;
    return static_cast<std::uint16_t>(units > 0 && units <= UINT16_MAX ? units : 0);
  });
  png.file = encode_samples(metres.size(), 1, 16, std::as_bytes(std::span(samples)));
  return png;
}

}  // namespace rushlight
