#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <variant>
#include <vector>

#include "rushlight/math.hpp"

namespace rushlight {

enum class PixelType { uint8, uint32, float32 };

/// Pixels in rows from the top, with no padding.
class RUSHLIGHT_API Image {
 public:
  /// The most pixels along a side.
  static constexpr int max_side = 16384;

  Image() = default;
  /// All zeros. `channels` is 1 to 4.
  Image(Size size, int channels, PixelType type);

  Size size() const { return size_; }
  int width() const { return size_.width; }
  int height() const { return size_.height; }
  int channels() const { return channels_; }
  PixelType type() const { return static_cast<PixelType>(values_.index()); }

  /// Every channel of every pixel. T is std::uint8_t, std::uint32_t or float; the wrong one is an error.
  template <class T>
  std::span<T> values() {
    if (auto* values = std::get_if<std::vector<T>>(&values_)) return *values;
    wrong_type();
  }
  template <class T>
  std::span<const T> values() const {
    return const_cast<Image*>(this)->values<T>();
  }

  std::span<std::byte> bytes();
  std::span<const std::byte> bytes() const;

 private:
  [[noreturn]] void wrong_type() const;

  Size size_;
  int channels_ = 0;
  std::variant<std::vector<std::uint8_t>, std::vector<std::uint32_t>, std::vector<float>> values_;
};

/// Reads PNG, JPEG, WebP, KTX2, GIF, BMP and TGA as four uint8 channels, and EXR, PFM and Radiance HDR as four float32.
/// An EXR gives its combined layer, in its display window. A Radiance HDR's EXPOSURE and COLORCORR are divided out.
RUSHLIGHT_API Image read_image(const std::filesystem::path& path);

/// Writes a uint8 image as .png or .jpg, and any other as .exr or .pfm. The file appears whole or not at all.
RUSHLIGHT_API void write_image(const std::filesystem::path& path, const Image& image);

/// Writes one float32 channel of metres as a 16-bit grey .png, as depth cameras do. `scale` is the units to a metre.
/// 0 means no reading: background, or, with a warning, what is beyond 65,535 units.
RUSHLIGHT_API void write_depth_png(const std::filesystem::path& path, const Image& metres, double scale = 1000);

}  // namespace rushlight
