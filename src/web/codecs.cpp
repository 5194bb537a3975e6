// The codecs that the module leaves out. web/src/files.ts has the browser decode JPEG and WebP before they get here.
#include "image/codecs.hpp"

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_BMP
#define STBI_ONLY_GIF
#define STBI_ONLY_PNG  // For its size alone.
#define STBI_ONLY_TGA
#define STBI_NO_STDIO
#include <stb_image.h>

#include "core/error.hpp"
#include "image/webp.hpp"

namespace rushlight {
namespace {

[[noreturn]] void refuse_undecoded(std::string_view format) {
  fail(ErrorCode::format, "the {} is damaged, or there is no browser here to decode it", format);
}

[[noreturn]] void refuse_format(std::string_view format) {
  fail(ErrorCode::format, "{} is not read in JavaScript; save the image as PNG", format);
}

}  // namespace

Size claimed_ktx2_size(Bytes) {
  return {};
}

Size claimed_webp_size(Bytes) {
  return {};
}

Image decode_jpeg(Bytes, std::string_view) {
  refuse_undecoded("JPEG");
}

Image decode_webp(Bytes, std::string_view) {
  refuse_undecoded("WebP");
}

Image decode_ktx2(Bytes, std::string_view) {
  refuse_format("KTX2");
}

Image decode_exr(Bytes, std::string_view) {
  refuse_format("EXR");
}

Image decode_pfm(Bytes, std::string_view) {
  refuse_format("PFM");
}

Image decode_radiance(Bytes, std::string_view) {
  refuse_format("Radiance HDR");
}

}  // namespace rushlight
