#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "rushlight/image.hpp"

// Image files in memory. Errors give the cause; the caller adds the place.
namespace rushlight {

using Bytes = std::span<const std::byte>;

/// As read_image(). The content tells the format, whatever the file was called. `name` is for warnings.
Image decode_image(Bytes bytes, std::string_view name = "an image");

/// What write_image() would put in a file of that name.
std::vector<std::byte> encode_image(const std::filesystem::path& name, const Image& image);

/// What the header of an 8-bit image claims; 0x0 if it cannot be read.
Size claimed_size(Bytes bytes);
Size claimed_ktx2_size(Bytes bytes);

Image decode_png(Bytes bytes, std::string_view name);
Image decode_jpeg(Bytes bytes, std::string_view name);
Image decode_webp(Bytes bytes, std::string_view name);
Image decode_ktx2(Bytes bytes, std::string_view name);
Image decode_exr(Bytes bytes, std::string_view name);
Image decode_pfm(Bytes bytes, std::string_view name);
Image decode_radiance(Bytes bytes, std::string_view name);
Image decode_gif(Bytes bytes, std::string_view name);
bool is_bmp_or_tga(Bytes bytes);
/// BMP, TGA or GIF, by stb_image. `format` is for errors.
Image decode_bitmap(Bytes bytes, std::string_view format, double most_pixels_per_byte);

inline constexpr double millimetres_per_metre = 1000;
struct DepthPng {
  std::vector<std::byte> file;
  double range = 0;              ///< Metres.
  bool has_lost_pixels = false;  ///< Whether any were beyond it.
};
/// What write_depth_png() would put in a file.
DepthPng encode_depth_png(const Image& metres, double scale);

std::vector<std::byte> encode_png(const Image& image);
std::vector<std::byte> encode_jpeg(const Image& image);
std::vector<std::byte> encode_exr(const Image& image);
std::vector<std::byte> encode_pfm(const Image& image);

/// Throws Error in a build without OpenEXR, so that a caller can refuse an output before it renders.
void check_has_exr();

/// The size that a file's header claims, if it is within the limit and a file that long could hold it.
Size checked_size(std::int64_t width, std::int64_t height, std::size_t file_bytes, double most_pixels_per_byte);

/// Warns unless the CIE x and y of red, green, blue and white are near those of Rec. 709.
void warn_of_primaries(const std::array<double, 8>& primaries, std::string_view name);

}  // namespace rushlight
