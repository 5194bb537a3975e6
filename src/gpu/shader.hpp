#pragma once

namespace rushlight::gpu {

/// SPIR-V that the build compiled into the program. See pass.glsl for what a shader must look like.
struct Shader {
  const char* name;
  const unsigned* words;
  unsigned word_count;
  const Shader* with_ray_queries = nullptr;  ///< Its second build, if it traces rays.
};

}  // namespace rushlight::gpu
