// Radiance HDR (Ward 1991, "Real Pixels"). stb_image takes a file that is cut off without an error, so this is ours.
#include <cmath>
#include <sstream>

#include "core/error.hpp"
#include "core/files.hpp"
#include "image/codecs.hpp"

namespace rushlight {
namespace {

using Rgbe = std::array<std::uint8_t, 4>;

std::string_view take(std::string_view& rest, std::size_t count) {
  if (count > rest.size()) fail(ErrorCode::format, "the HDR is cut off");
  const std::string_view taken = rest.substr(0, count);
  rest.remove_prefix(count);
  return taken;
}

std::string_view take_line(std::string_view& rest) {
  std::string_view line = take(rest, rest.find('\n'));
  rest.remove_prefix(1);
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

void take_row(std::string_view& rest, std::span<Rgbe> row) {
  const std::array<char, 4> marker{2, 2, static_cast<char>(row.size() >> 8), static_cast<char>(row.size())};
  if (row.size() < 8 || !rest.starts_with(std::string_view(marker.data(), 4))) {
    for (Rgbe& pixel : row) take(rest, 4).copy(reinterpret_cast<char*>(pixel.data()), 4);
    return;
  }
  take(rest, 4);
  for (int channel = 0; channel < 4; ++channel) {
    for (std::size_t x = 0; x < row.size();) {
      const auto code = static_cast<std::uint8_t>(take(rest, 1)[0]);
      const bool run = code > 128;
      const std::size_t count = run ? code - 128 : code;
      if (count > row.size() - x) fail(ErrorCode::format, "bad HDR: a run passes the end of its row");
      const std::string_view values = take(rest, run ? 1 : count);
      for (std::size_t i = 0; i < count; ++i) row[x++][channel] = values[run ? 0 : i];
    }
  }
}

}  // namespace

Image decode_radiance(Bytes bytes) {
  constexpr double most_pixels_per_byte = 127 / 8.0;  // Four runs of two bytes each.
  std::string_view rest = as_text(bytes);
  for (std::string_view line = take_line(rest); !line.empty(); line = take_line(rest)) {
    if (line == "FORMAT=32-bit_rle_xyze") fail(ErrorCode::format, "the HDR holds XYZ; save it as RGB");
  }
  std::string down, across;
  std::int64_t width = 0, height = 0;
  std::istringstream(std::string(take_line(rest))) >> down >> height >> across >> width;
  if ((down != "-Y" && down != "+Y") || across != "+X") {
    fail(ErrorCode::format, "bad HDR: its size must be given as \"-Y height +X width\"");
  }
  Image image(checked_size(width, height, rest.size(), most_pixels_per_byte), 4, PixelType::float32);
  std::vector<Rgbe> row(width);
  for (std::int64_t y = 0; y < height; ++y) {
    take_row(rest, row);
    float* to = &image.values<float>()[(down == "-Y" ? y : height - 1 - y) * width * 4];
    for (const Rgbe& pixel : row) {
      const float scale = pixel[3] == 0 ? 0 : std::ldexp(1.0f, pixel[3] - 136);
      for (int c = 0; c < 3; ++c) *to++ = static_cast<float>(pixel[c]) * scale;
      *to++ = 1;
    }
  }
  return image;
}

}  // namespace rushlight
