#pragma once

#include "gpu_scene/assets/tiled_textures.hpp"
#include "gpu_scene/records.h"
#include "scene/scene_data.hpp"

namespace rushlight::gpu_scene {

/// Keeps the scene's textures on the GPU, each at its own size. Where the device has descriptor indexing, a texture
/// gets an image of its own, which is read fastest. The rest are tiles: all on other devices, grids, and those that are
/// so small or thin that a driver would pad them.
class Textures {
 public:
  /// Lets go of the textures that changed, unless only in parts. Returns the slots of those that were in use.
  std::vector<std::uint32_t> update(const SceneData& scene);
  /// Gives a texture its place, if it has none yet.
  TextureRef use(gpu::FrameGraph& graph, const SceneData& scene, std::uint32_t slot, Encoding encoding);
  /// Call it in every frame that reads textures, after use(). A pass that declares the result can read them all.
  TexturePools flush(gpu::FrameGraph& graph, const SceneData& scene);
  /// The first VARIANT of a shader that reads textures.
  std::uint32_t variant(const gpu::Capabilities& device) const;

 private:
  using Images = std::map<TextureKey, std::shared_ptr<gpu::Image>>;

  struct Placed {
    TextureRef image;
    std::uint32_t version;  ///< The record's.
  };

  /// Returns whether patches can bring it up to date.
  bool note_patches(TextureKey key, Placed& placed, const TextureRecord& record);
  void patch_own_image(gpu::FrameGraph& graph, const Image& source, TextureKey key,
                       std::span<const TexturePatch> patches);
  /// None if the texture had better be tiles.
  std::optional<TextureRef> add_own_image(gpu::FrameGraph& graph, const Texture& texture, TextureKey key,
                                          TextureRef image);

  ChangeCursor cursor_;
  std::map<TextureKey, Placed> placed_;
  std::map<TextureKey, std::vector<TexturePatch>> patches_;  ///< For the next flush().
  TiledTextures tiled_;
  Images own_images_;
  std::shared_ptr<const Images> held_images_;  ///< A copy for frames to hold, or null after a change.
  std::vector<gpu::ImageId> new_images_;
};

}  // namespace rushlight::gpu_scene
