#pragma once

#include <algorithm>

#include "support/stage.hpp"

namespace rushlight {

inline const RendererChoice whitted_tracer{"whitted", RendererKind::whitted};
inline const RendererChoice path_tracer{"path", RendererKind::path};

/// Facts that hold in both ray tracers.
class BothTracers : public testing::TestWithParam<RendererChoice> {};

inline bool same_bits(const Image& one, const Image& other) {
  return std::ranges::equal(one.bytes(), other.bytes());
}

inline Material glowing(float luminance) {
  return {.base_color = {}, .emission = {luminance, luminance, luminance}, .specular = 0};
}

inline Material solid_glass(float roughness = 0) {
  return {.base_color = {1, 1, 1}, .roughness = roughness, .transmission = 1, .thickness = 1};
}

}  // namespace rushlight
