// In place of exr.cpp, in a build without OpenEXR.
#include "core/error.hpp"
#include "image/codecs.hpp"

namespace rushlight {
namespace {

[[noreturn]] void refuse_exr() {
  fail(ErrorCode::format, "this build has no codec for EXR; use .pfm, or configure it with -DRUSHLIGHT_OPENEXR=ON");
}

}  // namespace

void check_has_exr() {
  refuse_exr();
}

Image decode_exr(Bytes, std::string_view) {
  refuse_exr();
}

std::vector<std::byte> encode_exr(const Image&) {
  refuse_exr();
}

}  // namespace rushlight
