#pragma once

#include <cstdint>
#include <vector>

#include "gpu/shader.hpp"

namespace rushlight::gpu {

/// Builds the program's shaders anew, with code that was not there when it was compiled. Any thread may call it.
class ShaderEditor {
 public:
  virtual ~ShaderEditor() = default;

  /// Equal for equal edits, whichever editor makes them. 0 if it leaves the shader as it is.
  virtual std::uint64_t version_of(const Shader& shader) const = 0;
  /// SPIR-V that takes the same arguments and images as the shader.
  virtual std::vector<unsigned> edit(const Shader& shader, bool with_ray_queries) const = 0;
};

}  // namespace rushlight::gpu
