#pragma once

#include <cstddef>

#include "rushlight/renderer.hpp"

// Hands a frame to a host that draws with something else, such as OpenGL, raylib or SDL.
namespace rushlight {

/// The host's own memory, with four bytes for each pixel of the frame.
struct HostPixels {
  void* data = nullptr;
  Size size;
  std::size_t stride = 0;  ///< Bytes from one row to the next. 0 is four times the width.
  bool bottom_up = false;  ///< Whether the first row is the bottom one, as in OpenGL.
  bool bgra = false;
};

/// Frame::picture() of a buffer that the shot asked for: sRGB, with straight alpha.
RUSHLIGHT_API void copy_picture(const Frame& frame, const HostPixels& target, std::string_view buffer = "picture");

/// The `depth` buffer, which the shot must have asked for, as floats from 0 to 1: what the host's own depth buffer
/// would hold under these matrices. The background lies on the far plane.
RUSHLIGHT_API void copy_depth(const Frame& frame, const HostMatrices& host, const HostPixels& target);

}  // namespace rushlight
