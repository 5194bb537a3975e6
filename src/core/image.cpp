#include "rushlight/image.hpp"

#include "core/checks.hpp"
#include "core/error.hpp"

namespace rushlight {

Image::Image(Size size, int channels, PixelType type) : size_(size), channels_(channels) {
  if (size.width > max_side || size.height > max_side) {
    fail(ErrorCode::limit, "the image is {}x{}; the limit is {} a side", size.width, size.height, max_side);
  }
  check_above_zero("image width", size.width);
  check_above_zero("image height", size.height);
  check_between("image channels", channels, 1, 4);
  const std::size_t count = static_cast<std::size_t>(size.width) * size.height * channels;
  switch (type) {
    case PixelType::uint8: values_.emplace<0>(count); break;
    case PixelType::uint32: values_.emplace<1>(count); break;
    case PixelType::float32: values_.emplace<2>(count); break;
  }
}

std::span<std::byte> Image::bytes() {
  return std::visit([](auto& values) { return std::as_writable_bytes(std::span(values)); }, values_);
}

std::span<const std::byte> Image::bytes() const {
  return const_cast<Image*>(this)->bytes();
}

void Image::wrong_type() const {
  constexpr std::array names{"uint8", "uint32", "float32"};
  fail(ErrorCode::invalid_argument, "the image holds {} values, not the type asked for", names[values_.index()]);
}

}  // namespace rushlight
