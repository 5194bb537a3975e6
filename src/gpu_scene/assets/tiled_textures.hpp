#pragma once

#include <functional>

#include "gpu/device_arrays.hpp"
#include "gpu_scene/assets/tile_packer.hpp"
#include "scene/scene_data.hpp"

namespace rushlight::gpu_scene {

enum class Encoding { linear, srgb, premultiplied_srgb };
/// A texture's slot in the scene, and how it is read. Each encoding has mips of its own.
using TextureKey = std::pair<std::uint32_t, Encoding>;

std::uint32_t level_count(TextureRef image);
/// With its mips.
std::uint64_t texel_count(TextureRef image);

/// Tiled textures in this frame's graph.
struct TexturePools {
  gpu::BufferId tiles;
  std::array<gpu::ImageId, TEXTURE_POOLS> images;

  void declare(gpu::Pass& pass) const {
    pass.read(tiles);
    for (const gpu::ImageId image : images) pass.read("texture_pools", image);
  }
};

/// Keeps textures on the GPU as tiles (texture_tiles.h).
class TiledTextures {
 public:
  using Source = std::function<const Image&(TextureKey)>;

  /// `image` has only its flags and the size of a cell. Returns it with its place in the table of tiles.
  TextureRef add(TextureKey key, TextureRef image, Size grid);
  /// The next flush() fills the tiles that these touch again.
  void patch(TextureKey key, std::vector<TexturePatch> patches) { patches_[key] = std::move(patches); }
  void remove(TextureKey key);
  /// Sends the textures that are new. If removals have left the pools too empty, it packs all of them afresh.
  TexturePools flush(gpu::FrameGraph& graph, const Source& source_of);
  /// A bit for each pool that exists.
  std::uint32_t pools_in_use() const;

 private:
  struct Resident {
    TextureRef image;
    Size grid;
    gpu::Range entries;
    std::vector<TilePacker::Place> tiles;  ///< Cell by cell, level by level, row by row.

    std::uint32_t cell_count() const { return grid.width * grid.height; }
    TextureRef cell(std::uint32_t number) const;
  };

  void place_new_tiles();
  void start_afresh(const gpu::Capabilities& device);
  bool is_too_empty() const;
  std::uint32_t page_capacity(std::uint32_t pool) const;
  gpu::ImageId fit_pool(gpu::FrameGraph& graph, std::uint32_t pool);
  void add_fills(gpu::FrameGraph& graph, const Source& source_of, const TexturePools& pools) const;
  void add_patch_fills(gpu::FrameGraph& graph, const Source& source_of, const TexturePools& pools) const;

  std::map<TextureKey, Resident> resident_;
  std::set<TextureKey> new_;
  std::map<TextureKey, std::vector<TexturePatch>> patches_;
  gpu::RangeAllocator entries_;
  gpu::DeviceTable<uvec2> table_;
  std::optional<TilePacker> packer_;
  std::array<std::shared_ptr<gpu::Image>, TEXTURE_POOLS> images_;
  std::uint64_t texels_ = 0;          ///< Of all resident textures, with their mips.
  std::uint64_t texels_removed_ = 0;  ///< Since they were last packed afresh.
};

}  // namespace rushlight::gpu_scene
