// In place of compiler.cpp, in a build without shaderc.
#include "core/error.hpp"
#include "glsl/compiler.hpp"
#include "glsl/engine_sources.hpp"

namespace rushlight::glsl {
namespace {

[[noreturn]] void refuse(const Source& source) {
  fail(ErrorCode::format,
       "{}: this build has no compiler for shaders; install libshaderc-dev, and configure it with "
       "-DRUSHLIGHT_SHADER_COMPILER=ON",
       source.name);
}

}  // namespace

std::span<const EngineSource> engine_sources() {
  return {};
}

std::string preprocess(const Source& source, const Includer&) {
  refuse(source);
}

std::vector<unsigned> compile(const Source& source, Stage, std::span<const std::string>, const Source&) {
  refuse(source);
}

}  // namespace rushlight::glsl
