#pragma once

#include "gpu/device_arrays.hpp"
#include "gpu_scene/records.h"
#include "scene/scene_data.hpp"

namespace rushlight::gpu_scene {

enum class Encoding { linear, srgb, premultiplied_srgb };

/// The scene's textures on the GPU, in one array for each size and colour space, since not every device can index
/// a list of textures. An image that is not a square of such a size is scaled up to one.
class Textures {
 public:
  /// Lets go of the textures that changed, and returns the slots of those that were in use.
  std::vector<std::uint32_t> update(const SceneData& scene);
  /// Gives a texture its place, if it has none yet.
  TextureRef use(const gpu::Capabilities& device, const SceneData& scene, std::uint32_t slot, Encoding encoding);
  /// Sends the textures that got a place.
  std::array<gpu::ImageId, TEXTURE_POOLS> flush(gpu::FrameGraph& graph, const SceneData& scene);
  /// A bit for each pool that exists.
  std::uint32_t pools_in_use() const;

 private:
  struct Pool {
    std::shared_ptr<gpu::Image> image;
    int capacity = 0;
    gpu::RangeAllocator layers;
  };
  struct Upload {
    std::uint32_t slot;
    TextureRef place;
  };

  gpu::ImageId grow(gpu::FrameGraph& graph, std::uint32_t index);

  ChangeCursor cursor_;
  std::array<Pool, TEXTURE_POOLS> pools_;
  std::vector<std::array<std::optional<TextureRef>, 3>> places_;  // By slot, then encoding.
  std::vector<Upload> uploads_;
};

}  // namespace rushlight::gpu_scene
