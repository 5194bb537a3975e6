#include "rushlight/readback.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/error.hpp"
#include "core/math.hpp"
#include "scene/validation.hpp"

namespace rushlight {
namespace {

/// Calls `fill(row from the top, that row's bytes)`.
template <class Fill>
void fill_rows(const HostPixels& target, Size size, Fill fill) {
  const std::size_t width = 4 * static_cast<std::size_t>(size.width);
  const std::size_t stride = target.stride == 0 ? width : target.stride;
  if (!target.data) fail(ErrorCode::invalid_argument, "target: data must not be null");
  if (target.size != size) {
    fail(ErrorCode::invalid_argument, "target: is {}x{}, but the frame is {}x{}", target.size.width, target.size.height,
         size.width, size.height);
  }
  if (stride < width) fail(ErrorCode::invalid_argument, "target: stride must be at least {}, got {}", width, stride);
  for (int y = 0; y < size.height; ++y) {
    const std::size_t row = target.bottom_up ? size.height - 1 - y : y;
    fill(static_cast<std::size_t>(y), std::span(static_cast<std::byte*>(target.data) + row * stride, width));
  }
}

void copy_bytes(const Image& picture, const HostPixels& target) {
  fill_rows(target, picture.size(), [&](std::size_t y, std::span<std::byte> row) {
    std::memcpy(row.data(), &picture.bytes()[y * row.size()], row.size());
    for (std::size_t red = 0; target.bgra && red < row.size(); red += 4) std::swap(row[red], row[red + 2]);
  });
}

}  // namespace

void copy_picture(const Frame& frame, const HostPixels& target, std::string_view buffer) {
  buffer == "picture" ? copy_bytes(frame.image(), target) : copy_bytes(frame.picture(buffer), target);
}

void copy_depth(const Frame& frame, const HostMatrices& host, const HostPixels& target) {
  validate(Camera{.lens = host});
  const Matrix& p = host.projection;
  const bool reversed = host.depth_range == DepthRange::one_to_zero;
  const double forward = std::copysign(1.0, p[11] != 0 ? p[11] : reversed ? -p[10] * p[15] : p[10] * p[15]);
  const double eye_z_per_metre = forward / glm::length(inverse(to_affine(host.view)).linear[2]);
  const double offset = host.depth_range == DepthRange::minus_one_to_one ? 0.5 : 0;

  const Image& depth = frame.image("depth");
  fill_rows(target, depth.size(), [&](std::size_t y, std::span<std::byte> row) {
    std::byte* next = row.data();
    for (const float metres : depth.values<float>().subspan(y * depth.width(), depth.width())) {
      const double z = metres * eye_z_per_metre;
      const double window = (p[10] * z + p[14]) / (p[11] * z + p[15]) * (1 - offset) + offset;
      const auto value = static_cast<float>(metres == 0 ? !reversed : std::clamp(window, 0.0, 1.0));
      std::memcpy(next, &value, sizeof value);
      next += sizeof value;
    }
  });
}

}  // namespace rushlight
