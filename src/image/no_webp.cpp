// In place of webp.cpp, in a build without libwebp.
#include "core/error.hpp"
#include "image/webp.hpp"

namespace rushlight {

Size claimed_webp_size(Bytes) {
  return {};
}

Image decode_webp(Bytes, std::string_view) {
  fail(ErrorCode::format, "this build does not read WebP; use PNG, or configure it with -DRUSHLIGHT_WEBP=ON");
}

}  // namespace rushlight
