#pragma once

#include <map>
#include <mutex>

#include "gpu/shader_editor.hpp"
#include "scene/scene_data.hpp"

namespace rushlight::gpu_scene {

/// All of a scene's shaders as they stand, to be built into those of the engine's that call for them. The rest are
/// left as they are: rays, for one, run no code unless some cuts holes.
class CodeProgram final : public gpu::ShaderEditor {
 public:
  CodeProgram(const SceneData& scene, bool cuts_holes);

  std::uint64_t version_of(const gpu::Shader& shader) const override;
  std::vector<unsigned> edit(const gpu::Shader& shader, bool with_ray_queries) const override;

  const bool cuts_holes;

 private:
  struct Edit {
    std::vector<std::string> macros;  ///< None if there is no edit.
    const std::string* code = nullptr;
    std::uint64_t version = 0;
  };

  const Edit& edit_of(const gpu::Shader& shader) const;

  std::string surfaces_, vertices_;  ///< Each is empty if no shader has such a function.
  bool shapes_glow_ = false;
  mutable std::mutex mutex_;
  mutable std::map<const gpu::Shader*, Edit> edits_;
};

}  // namespace rushlight::gpu_scene
