#pragma once

#include <algorithm>

#include "support/stage.hpp"

namespace rushlight {

/// The tests of the tracers are linked into one program for each back end, which defines this as its `tracer.backend`.
extern const char* const tested_backend;

inline const RendererChoice whitted_tracer{"whitted", RendererKind::whitted, {{"tracer.backend", tested_backend}}};
inline const RendererChoice path_tracer{"path", RendererKind::path, {{"tracer.backend", tested_backend}}};

inline Scene on_tested_backend(Scene scene) {
  scene.settings().set("tracer.backend", tested_backend);
  return scene;
}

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
