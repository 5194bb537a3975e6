#pragma once

#include <map>

#include "gpu/pipeline.hpp"
#include "gpu/shader_editor.hpp"

namespace rushlight::gpu {

/// The pipelines of shaders that an editor has changed. Unlike the device's own, they are let go when they are old.
class EditedPipelines {
 public:
  struct Request {
    PipelineKey key;  ///< Of the shaders as they were built. Only the last stage is edited.
    const ShaderEditor* editor;
    bool with_ray_queries;
  };

  /// Starts a frame. It compiles those that are new side by side, since an edit makes dozens new at once. Returns
  /// whether any was.
  bool prepare(const LogicalDevice& device, std::span<const Request> requests);
  /// For a request of this frame. Null if its editor leaves it as it is.
  const Pipeline* find(const Request& request) const;

 private:
  using Key = std::pair<PipelineKey, std::uint64_t>;
  struct Entry {
    std::unique_ptr<Pipeline> pipeline;
    std::uint64_t last_frame = 0;
  };

  static Key key_of(const Request& request);

  std::map<Key, Entry> entries_;
  std::uint64_t frame_ = 0;
};

}  // namespace rushlight::gpu
