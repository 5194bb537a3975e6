#include "gpu_scene/assets/tiled_textures.hpp"

#include <algorithm>
#include <bit>

#include <glm/packing.hpp>

#include "core/error.hpp"
#include "gpu/resources.hpp"
#include "gpu_scene/assets/texels.hpp"
#include "shaders/gpu_scene.hpp"

namespace rushlight::gpu_scene {
namespace {

constexpr std::uint64_t texels_in_page = std::uint64_t{TEXTURE_PAGE_SIDE} * TEXTURE_PAGE_SIDE;

// One page less than a block, which leaves room for what a driver adds to an image.
std::uint32_t pages_in_block(const gpu::Capabilities& device) {
  return static_cast<std::uint32_t>(std::max<std::uint64_t>(device.max_block_bytes / (4 * texels_in_page), 2) - 1);
}

std::uint32_t max_pages(const gpu::Capabilities& device) {
  constexpr int exact_in_half_float = 2048;
  return std::min(device.max_image_layers, exact_in_half_float);
}

/// Calls `visit(level, tile)`, level by level and row by row.
template <class Visit>
void for_each_tile(TextureRef image, Visit&& visit) {
  for (std::uint32_t level = 0; level < level_count(image); ++level) {
    const uvec2 last = texture_level_span(image, level) / TEXTURE_TILE_STEP;
    for (std::uint32_t row = 0; row <= last.y; ++row) {
      for (std::uint32_t column = 0; column <= last.x; ++column) visit(level, uvec2(column, row));
    }
  }
}

/// Without those that come before it in the table.
std::uint32_t entry_count(TextureRef image) {
  return first_tile_of_level(image, level_count(image)) - first_tile_of_level(image, 0);
}

/// Whether a tile holds any texel that is made from those of a patch.
bool is_touched(TextureRef image, std::uint32_t level, uvec2 tile, const TexturePatch& patch) {
  // Along an odd side, a texel of the next level also takes the first of its neighbour's.
  const ivec2 size(texture_level_size(image, level));
  const ivec2 low = (patch.first >> static_cast<int>(level)) - 2, high = patch.last >> static_cast<int>(level);
  const ivec2 first(tile * TEXTURE_TILE_STEP), last = first + ivec2(tile_extent(image, level, tile)) - 1;
  return std::ranges::all_of(std::array{0, 1}, [&](int axis) {
    const bool wraps_to_it = last[axis] == size[axis] && (low[axis] <= 0 || high[axis] >= size[axis] - 1);
    return wraps_to_it || (low[axis] <= last[axis] && high[axis] >= first[axis]);
  });
}

/// Adds the texels of a tile of level 0 to `bytes`, for a cell that begins at `corner` in `source`.
void gather_tile(const Image& source, ivec2 corner, TextureRef image, uvec2 tile, std::vector<std::byte>& bytes) {
  const ivec2 size(texture_level_size(image, 0)), first(tile * TEXTURE_TILE_STEP);
  const ivec2 end = first + ivec2(tile_extent(image, 0, tile));
  const ivec2 wrapped(image.bits & TEXTURE_CLAMP_U ? size.x - 1 : 0, image.bits & TEXTURE_CLAMP_V ? size.y - 1 : 0);
  std::vector<std::byte> texels, room;
  for (int y = first.y; y < end.y; ++y) {
    const int row = y == size.y ? wrapped.y : y;
    append_texels(source, corner + ivec2(first.x, row), std::min(end.x, size.x) - first.x, texels);
    if (end.x > size.x) append_texels(source, corner + ivec2(wrapped.x, row), 1, texels);
  }
  const std::span<const std::byte> stored = stored_texels(texels, image, room);
  bytes.insert(bytes.end(), stored.begin(), stored.end());
}

using JobsByPool = std::array<std::vector<TileJob>, TEXTURE_POOLS>;

void add_level_fill(gpu::FrameGraph& graph, const TexturePools& pools, std::uint32_t level, const JobsByPool& jobs,
                    gpu::BufferId sources, std::uint32_t is_gathered = 0) {
  constexpr std::size_t threads_for_tile = 64;
  // A thread's 256 bytes of level 0 come over the bus, at 10 GB/s or more.
  constexpr double first_level_ns = 26, later_level_ns = 2;
  for (std::uint32_t pool = 0; pool < TEXTURE_POOLS; ++pool) {
    if (jobs[pool].empty()) continue;
    const gpu::BufferId list = graph.upload(gpu::bytes_of(jobs[pool]));
    const std::uint32_t is_srgb = graph.format_of(pools.images[pool]) == gpu::Format::rgba8_srgb_writable;
    graph.compute(shaders::fill_tiles)
        .variant(level == 0)
        .read(pools, list, sources)
        .write("filled", pools.images[pool])
        .constants(static_cast<std::uint32_t>(jobs[pool].size()), level, is_srgb, is_gathered)
        .cost(level == 0 ? first_level_ns : later_level_ns)
        .cover(jobs[pool].size() * threads_for_tile);
  }
}

}  // namespace

std::uint32_t level_count(TextureRef image) {
  const uvec2 size = texture_level_size(image, 0);
  return image.bits & TEXTURE_NO_MIPMAPS ? 1 : std::bit_width(size.x | size.y);
}

std::uint64_t texel_count(TextureRef image) {
  std::uint64_t texels = 0;
  for (std::uint32_t level = 0; level < level_count(image); ++level) {
    const uvec2 size = texture_level_size(image, level);
    texels += std::uint64_t{size.x} * size.y;
  }
  return texels;
}

TextureRef TiledTextures::Resident::cell(std::uint32_t number) const {
  return {image.bits + (number * entry_count(image) << TEXTURE_FLAG_BITS), image.size};
}

TextureRef TiledTextures::add(TextureKey key, TextureRef image, Size grid) {
  constexpr std::uint32_t max_entries = 1u << (32 - TEXTURE_FLAG_BITS);
  const std::uint32_t cells = grid.width * grid.height, header = cells > 1 ? 1 : 0;
  const auto entries = entries_.allocate_below(max_entries, header + cells * entry_count(image));
  if (!entries) fail(ErrorCode::limit, "the scene's textures are past the real-time limit of {} tiles", max_entries);
  image.bits |= header * TEXTURE_GRID | (entries->first + header) << TEXTURE_FLAG_BITS;
  resident_[key] = {image, grid, *entries};
  new_.insert(key);
  texels_ += cells * texel_count(image);
  return image;
}

void TiledTextures::remove(TextureKey key) {
  const Resident old = std::move(resident_.extract(key).mapped());
  for (const TilePacker::Place& tile : old.tiles) packer_->free(tile);
  entries_.free(old.entries);
  new_.erase(key);
  texels_ -= old.cell_count() * texel_count(old.image);
  texels_removed_ += old.cell_count() * texel_count(old.image);
}

std::uint32_t TiledTextures::pools_in_use() const {
  std::uint32_t pools = 0;
  for (std::uint32_t pool = 0; pool < TEXTURE_POOLS; ++pool) pools |= images_[pool] ? 1u << pool : 0;
  return pools;
}

TexturePools TiledTextures::flush(gpu::FrameGraph& graph, const Source& source_of) {
  if (!packer_) start_afresh(graph.capabilities());
  table_.resize(entries_.end());
  place_new_tiles();
  if (is_too_empty()) {
    start_afresh(graph.capabilities());
    place_new_tiles();
  }
  TexturePools pools{table_.flush(graph)};
  for (std::uint32_t pool = 0; pool < TEXTURE_POOLS; ++pool) pools.images[pool] = fit_pool(graph, pool);
  add_fills(graph, source_of, pools);
  if (!patches_.empty()) add_patch_fills(graph, source_of, pools);
  new_.clear();
  patches_.clear();
  return pools;
}

void TiledTextures::start_afresh(const gpu::Capabilities& device) {
  packer_.emplace(pages_in_block(device), max_pages(device));
  images_ = {};
  texels_removed_ = 0;
  for (auto& [key, resident] : resident_) {
    resident.tiles.clear();
    new_.insert(key);
  }
}

void TiledTextures::place_new_tiles() {
  for (const TextureKey& key : new_) {
    Resident& resident = resident_.at(key);
    if (resident.image.bits & TEXTURE_GRID) {
      table_.set(resident.entries.first,
                 uvec2(resident.grid.width | resident.grid.height << 16, entry_count(resident.image)));
      patches_[key] = {{ivec2(0), ivec2(Image::max_side)}};
    } else {
      patches_.erase(key);
    }
    for (std::uint32_t cell = 0; cell < resident.cell_count(); ++cell) {
      const TextureRef image = resident.cell(cell);
      for_each_tile(image, [&](std::uint32_t level, uvec2 tile) {
        const TilePacker::Place place =
            packer_->allocate(tile_extent(image, level, tile), key.second != Encoding::linear);
        resident.tiles.push_back(place);
        table_.set(tile_entry(image, level, tile),
                   {glm::packHalf2x16(vec2(place.x, place.y)), glm::packHalf2x16(vec2(place.page, place.pool))});
      });
    }
  }
}

bool TiledTextures::is_too_empty() const {
  // With the table of tiles, this keeps textures within twice their texels plus 16 MiB.
  constexpr double most_room_for_texel = 1.75;
  constexpr std::uint64_t spare_pages = 3;
  // Packing afresh sends every texture again, so it waits for removals that are worth a share of that.
  constexpr std::uint64_t texels_sent_for_each_removed = 16;
  if (texels_removed_ == 0 || texels_removed_ * texels_sent_for_each_removed < texels_) return false;
  std::uint64_t pages = 0;
  for (std::uint32_t pool = 0; pool < TEXTURE_POOLS; ++pool) pages += page_capacity(pool);
  return pages > spare_pages && static_cast<double>((pages - spare_pages) * texels_in_page) >
                                    most_room_for_texel * static_cast<double>(texels_);
}

std::uint32_t TiledTextures::page_capacity(std::uint32_t pool) const {
  const std::uint32_t needed = packer_->page_count(pool);
  const std::uint32_t held = images_[pool] ? images_[pool]->spec.layers : 0;
  if (needed <= held) return needed == 0 ? 0 : held;
  // Growing copies the pool, so it takes an eighth more.
  return std::max(needed, std::min(held + held / 8, packer_->page_limit_for(needed)));
}

gpu::ImageId TiledTextures::fit_pool(gpu::FrameGraph& graph, std::uint32_t pool) {
  constexpr int side = TEXTURE_PAGE_SIDE;
  const gpu::ImageSpec spec{.format = packer_->is_srgb(pool) ? gpu::Format::rgba8_srgb_writable : gpu::Format::rgba8,
                            .size = {side, side},
                            .layers = static_cast<int>(page_capacity(pool))};
  std::shared_ptr<gpu::Image>& image = images_[pool];
  if (spec.layers == 0) {
    image.reset();
    return graph.placeholder(gpu::Format::rgba8);
  }
  if (image && image->spec == spec) return graph.import(image);
  const std::shared_ptr<gpu::Image> old = std::exchange(image, graph.lasting_image(spec));
  if (old && old->spec.format == spec.format) graph.copy(graph.import(old), graph.import(image), old->spec.layers);
  return graph.import(image);
}

void TiledTextures::add_fills(gpu::FrameGraph& graph, const Source& source_of, const TexturePools& pools) const {
  // Images under this size are sent together, so that thousands of them take a few passes.
  constexpr std::size_t batch_bytes = 1 << 20;
  std::vector<JobsByPool> levels(1);
  std::vector<std::byte> batch, room;
  const auto send = [&](std::span<const std::byte> sources) {
    if (!sources.empty()) add_level_fill(graph, pools, 0, std::exchange(levels[0], {}), graph.stage(sources));
    batch.clear();
  };
  for (const TextureKey& key : new_) {
    const Resident& resident = resident_.at(key);
    if (resident.image.bits & TEXTURE_GRID) continue;
    const std::span<const std::byte> source = stored_texels(source_of(key).bytes(), resident.image, room);
    if (batch.size() + source.size() > batch_bytes) send(batch);
    levels.resize(std::max<std::size_t>(levels.size(), level_count(resident.image)));
    auto place = resident.tiles.begin();
    for_each_tile(resident.image, [&](std::uint32_t level, uvec2 tile) {
      levels[level][place++->pool].push_back(
          {resident.image, tile.x | tile.y << 16, static_cast<std::uint32_t>(batch.size() / 4)});
    });
    if (source.size() > batch_bytes) {
      send(source);
    } else {
      batch.insert(batch.end(), source.begin(), source.end());
    }
  }
  send(batch);
  for (std::uint32_t level = 1; level < levels.size(); ++level)
    add_level_fill(graph, pools, level, levels[level], pools.tiles);
}

void TiledTextures::add_patch_fills(gpu::FrameGraph& graph, const Source& source_of, const TexturePools& pools) const {
  std::vector<JobsByPool> levels;
  std::vector<std::byte> gathered;
  for (const auto& [key, patches] : patches_) {
    const Resident& resident = resident_.at(key);
    const ivec2 size(texture_level_size(resident.image, 0));
    levels.resize(std::max<std::size_t>(levels.size(), level_count(resident.image)));
    for (std::uint32_t cell = 0; cell < resident.cell_count(); ++cell) {
      const ivec2 corner = ivec2(cell % resident.grid.width, cell / resident.grid.width) * size;
      std::vector<TexturePatch> in_cell;
      for (const TexturePatch& patch : patches) {
        const ivec2 first = glm::max(patch.first - corner, 0), last = glm::min(patch.last - corner, size - 1);
        if (first.x <= last.x && first.y <= last.y) in_cell.push_back({first, last});
      }
      if (in_cell.empty()) continue;
      const TextureRef image = resident.cell(cell);
      const TilePacker::Place* place = &resident.tiles[resident.tiles.size() / resident.cell_count() * cell];
      for_each_tile(image, [&, &source = source_of(key)](std::uint32_t level, uvec2 tile) {
        std::vector<TileJob>& jobs = levels[level][place++->pool];
        if (std::ranges::none_of(in_cell, std::bind_front(is_touched, image, level, tile))) return;
        jobs.push_back({image, tile.x | tile.y << 16, static_cast<std::uint32_t>(gathered.size() / 4)});
        if (level == 0) gather_tile(source, corner, image, tile, gathered);
      });
    }
  }
  const gpu::BufferId sources = graph.stage(gathered);
  for (std::uint32_t level = 0; level < levels.size(); ++level)
    add_level_fill(graph, pools, level, levels[level], sources, 1);
}

}  // namespace rushlight::gpu_scene
