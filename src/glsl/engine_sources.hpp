#pragma once

#include <span>
#include <string_view>

namespace rushlight::glsl {

struct EngineSource {
  std::string_view path;  ///< From src/.
  const char* text;
};

/// The engine's own GLSL, which the build embeds. There is none without the compiler.
std::span<const EngineSource> engine_sources();

}  // namespace rushlight::glsl
