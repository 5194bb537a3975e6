// Picks the decoder for a KTX2 file's pixels, and puts their channels in order.
#include <algorithm>
#include <memory>

#include <zlib.h>
#include <zstd.h>

#include "core/error.hpp"
#include "image/codecs.hpp"
#include "image/ktx2/blocks.hpp"
#include "image/ktx2/container.hpp"
#include "image/ktx2/etc1s.hpp"
#include "image/ktx2/uastc.hpp"

namespace rushlight::ktx2 {
namespace {

constexpr std::uint8_t etc1s_model = 163, uastc_model = 166;

/// For each of red, green, blue and alpha, one of "rgba01", as in KTXswizzle.
using Swizzle = std::string_view;

/// The stored channels, and where the image's own are among them. Colours that it lacks are 0, and alpha is 1.
struct Decoded {
  Image image;
  Swizzle layout;
};

/// The base level without its Zstandard or zlib, which must be `length` bytes.
class InflatedLevel {
 public:
  InflatedLevel(const Container& file, std::size_t length) : bytes_(file.base_level) {
    constexpr std::size_t best_zstandard_ratio = 1 << 15, best_zlib_ratio = 1032;
    const Bytes packed = file.base_level;
    const auto make_room = [&](std::size_t best_ratio) {
      if (length / best_ratio > packed.size()) fail_to_fill(file.size);
      storage_ = std::make_unique_for_overwrite<std::byte[]>(length);
      bytes_ = {storage_.get(), length};
      return storage_.get();
    };
    if (file.supercompression == Supercompression::zstandard) {
      const std::size_t result = ZSTD_decompress(make_room(best_zstandard_ratio), length, packed.data(), packed.size());
      if (ZSTD_isError(result)) fail(ErrorCode::format, "bad Zstandard in the KTX2: {}", ZSTD_getErrorName(result));
      bytes_ = bytes_.first(result);
    } else if (file.supercompression == Supercompression::zlib) {
      uLongf written = length;
      const int result = uncompress(reinterpret_cast<Bytef*>(make_room(best_zlib_ratio)), &written,
                                    reinterpret_cast<const Bytef*>(packed.data()), packed.size());
      if (result != Z_OK) fail(ErrorCode::format, "bad zlib in the KTX2: {}", zError(result));
      bytes_ = bytes_.first(written);
    } else if (file.supercompression != Supercompression::none) {
      fail(ErrorCode::format, "the KTX2's supercompression scheme {} is not supported for its format; use Zstandard",
           static_cast<std::uint32_t>(file.supercompression));
    }
    if (bytes_.size() != length) fail_to_fill(file.size);
  }

  Bytes bytes() const { return bytes_; }

 private:
  [[noreturn]] static void fail_to_fill(Size size) {
    fail(ErrorCode::format, "the KTX2's data does not match its size of {}x{}", size.width, size.height);
  }

  std::unique_ptr<std::byte[]> storage_;
  Bytes bytes_;
};

/// By the DFD's channel ids, which each colour model defines for itself.
Swizzle layout_of(const DataFormat& format) {
  struct Layout {
    std::uint8_t color_model;
    std::vector<std::uint8_t> channel_ids;
    Swizzle swizzle;
  };
  const Layout layouts[]{
      {etc1s_model, {0}, "rgba"},      // RGB
      {etc1s_model, {0, 15}, "rgba"},  // RGB and AAA
      {etc1s_model, {3}, "r001"},      // RRR
      {etc1s_model, {3, 4}, "ra01"},   // RRR and GGG
      {etc1s_model, {3, 15}, "rrra"},  // RRR and AAA: grey with alpha
      {uastc_model, {0}, "rgb1"},      // RGB
      {uastc_model, {3}, "rgba"},      // RGBA
      {uastc_model, {4}, "r001"},      // RRR
      {uastc_model, {5}, "ra01"},      // RRRG
      {uastc_model, {6}, "rg01"},      // RG
  };
  for (const Layout& layout : layouts) {
    if (layout.color_model == format.color_model && layout.channel_ids == format.channel_ids) return layout.swizzle;
  }
  fail(ErrorCode::format, "the KTX2's data format descriptor has an unknown set of channels");
}

Decoded decode_uncompressed(const Container& file) {
  struct Format {
    std::uint32_t unorm, srgb;  // As VkFormat.
    std::size_t channels;
    Swizzle layout;
  };
  constexpr Format formats[]{{9, 15, 1, "r001"},  {16, 22, 2, "rg01"}, {23, 29, 3, "rgb1"},
                             {30, 36, 3, "bgr1"}, {37, 43, 4, "rgba"}, {44, 50, 4, "bgra"}};
  for (const auto& [unorm, srgb, channels, layout] : formats) {
    if (file.vk_format != unorm && file.vk_format != srgb) continue;
    const std::size_t count = static_cast<std::size_t>(file.size.width) * file.size.height;
    const InflatedLevel level(file, count * channels);
    Image image(file.size, 4, PixelType::uint8);
    std::byte* const pixels = image.bytes().data();
    for (std::size_t channel = 0; channel < channels; ++channel) {
      for (std::size_t i = 0; i < count; ++i) pixels[i * 4 + channel] = level.bytes()[i * channels + channel];
    }
    return {std::move(image), layout};
  }
  fail(ErrorCode::format,
       "the KTX2's format (VkFormat {}, colour model {}) is not supported; use ETC1S, UASTC LDR 4x4 or "
       "8 bits a channel",
       file.vk_format, file.format.color_model);
}

Decoded decode_base_level(const Container& file) {
  const std::uint8_t model = file.format.color_model;
  if (file.vk_format != 0 || (model != etc1s_model && model != uastc_model)) return decode_uncompressed(file);
  const Swizzle layout = layout_of(file.format);
  if (model == etc1s_model) {
    if (file.supercompression != Supercompression::basis_lz) fail(ErrorCode::format, "the KTX2's ETC1S lacks BasisLZ");
    return {decode_etc1s(file), layout};
  }
  const auto [across, down] = size_in_blocks(file.size);
  return {decode_uastc(InflatedLevel(file, uastc_block_bytes * across * down).bytes(), file.size), layout};
}

void apply_swizzle(Swizzle swizzle, Image& image) {
  if (swizzle == "rgba") return;
  constexpr Swizzle sources = "rgba01";
  std::array<std::size_t, 4> shifts;
  for (int channel = 0; channel < 4; ++channel) shifts[channel] = sources.find(swizzle[channel]) * 8;
  const std::span<std::byte> pixels = image.bytes();
  for (std::size_t offset = 0; offset < pixels.size(); offset += sizeof(Texel)) {
    Texel texel;
    std::memcpy(&texel, &pixels[offset], sizeof texel);
    const std::uint64_t values = std::uint64_t{0xff00} << 32 | texel;  // A byte for each of `sources`.
    texel = 0;
    for (int channel = 0; channel < 4; ++channel) texel |= (values >> shifts[channel] & 255) << channel * 8;
    std::memcpy(&pixels[offset], &texel, sizeof texel);
  }
}

void warn_of_what_is_not_applied(const Container& file, std::string_view name) {
  constexpr std::uint8_t unspecified_primaries = 0, rec_709_primaries = 1;
  if (file.format.color_primaries != unspecified_primaries && file.format.color_primaries != rec_709_primaries) {
    warn("{}: its primaries are not applied; convert it to sRGB", name);
  }
  if (file.format.is_premultiplied) warn("{}: its premultiplied alpha is read as straight; save it so", name);
  // The specification has the orientation leave texture coordinates as they are, so the rows stay as stored.
  if (file.orientation.find_first_of("lu") != std::string_view::npos) {
    warn("{}: its KTXorientation is not applied; save it with its origin at the top left", name);
  }
}

}  // namespace
}  // namespace rushlight::ktx2

namespace rushlight {

Size claimed_ktx2_size(Bytes bytes) {
  try {
    return ktx2::read_container(bytes).size;
  } catch (const Error&) {
    return {};
  }
}

Image decode_ktx2(Bytes bytes, std::string_view name) {
  const ktx2::Container file = ktx2::read_container(bytes);
  if (!file.swizzle.empty() && (file.swizzle.size() != 4 || file.swizzle.find_first_not_of("rgba01") < 4)) {
    fail(ErrorCode::format, "the KTX2's KTXswizzle must be four of r, g, b, a, 0 and 1");
  }
  ktx2::Decoded decoded = ktx2::decode_base_level(file);
  // A lone channel is grey, as in a PNG, unless the file says where it goes.
  const bool is_grey = decoded.layout == "r001" && file.swizzle.empty();
  ktx2::apply_swizzle(is_grey ? "rrr1" : decoded.layout, decoded.image);
  if (!file.swizzle.empty()) ktx2::apply_swizzle(file.swizzle, decoded.image);
  ktx2::warn_of_what_is_not_applied(file, name);
  return std::move(decoded.image);
}

}  // namespace rushlight
