// Picks the codec for a file.
#include "image/codecs.hpp"

#include <algorithm>
#include <cmath>

#include <stb_image.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/writing.hpp"
#include "image/webp.hpp"

namespace rushlight {

Size checked_size(std::int64_t width, std::int64_t height, std::size_t file_bytes, double most_pixels_per_byte) {
  if (width < 1 || height < 1) fail(ErrorCode::format, "the image claims to be {}x{}", width, height);
  if (width > Image::max_side || height > Image::max_side) {
    fail(ErrorCode::limit, "the image is {}x{}; the limit is {} a side", width, height, Image::max_side);
  }
  if (static_cast<double>(width * height) > static_cast<double>(file_bytes) * most_pixels_per_byte) {
    fail(ErrorCode::format, "the file is cut off: {} bytes cannot hold {}x{} pixels", file_bytes, width, height);
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

Size claimed_size(Bytes bytes) {
  if (as_text(bytes).starts_with("\xabKTX")) return claimed_ktx2_size(bytes);
  const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
  const int length = static_cast<int>(std::min<std::size_t>(bytes.size(), INT32_MAX));
  Size size = claimed_webp_size(bytes);
  const bool read = size.width > 0 || stbi_info_from_memory(data, length, &size.width, &size.height, nullptr);
  return read && std::min(size.width, size.height) > 0 && std::max(size.width, size.height) <= Image::max_side ? size
                                                                                                               : Size{};
}

void warn_of_primaries(const std::array<double, 8>& primaries, std::string_view name) {
  constexpr std::array rec_709{0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329};
  constexpr double tolerance = 0.025;  // Radiance's own are this near, and mean plain RGB.
  if (std::ranges::equal(primaries, rec_709, [](double a, double b) { return std::abs(a - b) < tolerance; })) return;
  warn("{}: its primaries are ignored, and its colours read as Rec. 709; convert it to linear sRGB", name);
}

Image decode_image(Bytes bytes, std::string_view name) {
  constexpr double most_bitmap_pixels_per_byte = 64;  // A run of 128 in two bytes.
  const std::string_view text = as_text(bytes);
  if (text.starts_with("\x89PNG")) return decode_png(bytes, name);
  if (text.starts_with("\xff\xd8\xff")) return decode_jpeg(bytes, name);
  if (text.starts_with("RIFF") && text.size() >= 12 && text.substr(8, 4) == "WEBP") return decode_webp(bytes, name);
  if (text.starts_with("\xabKTX")) return decode_ktx2(bytes, name);
  if (text.starts_with("v/1\x01")) return decode_exr(bytes, name);
  if (text.starts_with("PF") || text.starts_with("Pf")) return decode_pfm(bytes, name);
  if (text.starts_with("#?")) return decode_radiance(bytes, name);
  if (text.starts_with("GIF8")) return decode_gif(bytes, name);
  if (is_bmp_or_tga(bytes)) return decode_bitmap(bytes, "BMP or TGA", most_bitmap_pixels_per_byte);
  check_has_content(bytes);
  fail(ErrorCode::format, "not a PNG, JPEG, WebP, KTX2, GIF, BMP, TGA, EXR, PFM or Radiance HDR image");
}

Image read_image(const std::filesystem::path& path) {
  const std::vector<std::byte> bytes = read_file(path);
  return at_place(to_utf8(path), [&] { return decode_image(bytes, to_utf8(path)); });
}

std::vector<std::byte> encode_image(const std::filesystem::path& name, const Image& image) {
  const std::string extension = extension_of(name);
  if (image.channels() == 0) fail(ErrorCode::invalid_argument, "the image is empty");
  if (image.type() == PixelType::uint8) {
    if (extension == ".png") return encode_png(image);
    if (extension == ".jpg" || extension == ".jpeg") return encode_jpeg(image);
    fail(ErrorCode::invalid_argument, "a uint8 image is written as .png or .jpg");
  }
  if (extension == ".exr") return encode_exr(image);
  if (extension == ".pfm") return encode_pfm(image);
  fail(ErrorCode::invalid_argument, "a float32 or uint32 image is written as .exr or .pfm");
}

void write_depth_png(const std::filesystem::path& path, const Image& metres, double scale) {
  const DepthPng png = at_place(to_utf8(path), [&] {
    if (extension_of(path) != ".png") fail(ErrorCode::invalid_argument, "16-bit depth is written as .png");
    return encode_depth_png(metres, scale);
  });
  write_file(path, png.file);
  // With no file's name, so that a handler can drop the repeats.
  if (png.has_lost_pixels)
    warn("depth beyond {:g} m does not fit in 16 bits, and is written as 0; a lower scale reaches further", png.range);
}

void write_image(const std::filesystem::path& path, const Image& image) {
  write_file(path, at_place(to_utf8(path), [&] { return encode_image(path, image); }));
}

}  // namespace rushlight
