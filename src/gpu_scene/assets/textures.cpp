#include "gpu_scene/assets/textures.hpp"

#include <algorithm>

#include "gpu/resources.hpp"
#include "gpu_scene/assets/texels.hpp"

namespace rushlight::gpu_scene {
namespace {

VkSamplerAddressMode address_mode(Wrap wrap) {
  return wrap == Wrap::repeat  ? VK_SAMPLER_ADDRESS_MODE_REPEAT
         : wrap == Wrap::clamp ? VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE
                               : VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT;
}

std::uint32_t sampling_bits(const Texture& texture) {
  const auto wrap = [](Wrap mode, std::uint32_t clamp, std::uint32_t mirror) {
    return mode == Wrap::repeat ? 0 : mode == Wrap::clamp ? clamp : clamp | mirror;
  };
  return wrap(texture.wrap_u, TEXTURE_CLAMP_U, TEXTURE_MIRROR_U) |
         wrap(texture.wrap_v, TEXTURE_CLAMP_V, TEXTURE_MIRROR_V) |
         (texture.filter == Filter::nearest ? TEXTURE_NEAREST : 0) | (texture.mipmaps ? 0 : TEXTURE_NO_MIPMAPS);
}

bool is_premultiplied(const Texture& texture, Encoding encoding) {
  return encoding == Encoding::premultiplied_srgb && gains_by_premultiplying(texture.image);
}

}  // namespace

std::vector<std::uint32_t> Textures::update(const SceneData& scene) {
  std::vector<std::uint32_t> changed;
  scene.textures.for_each_change(cursor_, [&](std::uint32_t slot, const TextureRecord* record) {
    const auto first = placed_.lower_bound({slot, Encoding{}}), end = placed_.lower_bound({slot + 1, Encoding{}});
    if (first != end) changed.push_back(slot);
    for (auto texture = first; texture != end;) {
      const TextureKey key = texture->first;
      if (record && note_patches(key, texture->second, *record)) {
        ++texture;
        continue;
      }
      if (own_images_.erase(key) > 0) {
        held_images_.reset();
      } else {
        tiled_.remove(key);
      }
      patches_.erase(key);
      texture = placed_.erase(texture);
    }
  });
  return changed;
}

bool Textures::note_patches(TextureKey key, Placed& placed, const TextureRecord& record) {
  const auto first = std::ranges::find(record.patches, placed.version, &TexturePatch::version);
  if (first == record.patches.end() ||
      is_premultiplied(record.texture, key.second) != ((placed.image.bits & TEXTURE_PREMULTIPLIED) != 0))
    return false;
  patches_[key].insert(patches_[key].end(), first, record.patches.end());
  placed.version = record.version;
  return true;
}

TextureRef Textures::use(gpu::FrameGraph& graph, const SceneData& scene, std::uint32_t slot, Encoding encoding) {
  const TextureKey key{slot, encoding};
  if (const auto known = placed_.find(key); known != placed_.end()) return known->second.image;
  const Texture& texture = scene.textures.at(slot)->texture;
  const Size size = tile_size(texture);
  const TextureRef image{sampling_bits(texture) | (is_premultiplied(texture, encoding) ? TEXTURE_PREMULTIPLIED : 0),
                         static_cast<std::uint32_t>(size.width | size.height << 16)};
  const std::optional<TextureRef> own = has_tiles(texture) ? std::nullopt : add_own_image(graph, texture, key, image);
  const Placed placed{own ? *own : tiled_.add(key, image, texture.tiles), scene.textures.at(slot)->version};
  return (placed_[key] = placed).image;
}

std::optional<TextureRef> Textures::add_own_image(gpu::FrameGraph& graph, const Texture& texture, TextureKey key,
                                                  TextureRef image) {
  // Drivers pad each level to blocks of a few hundred bytes or more, so a narrower image is not worth asking about.
  constexpr int shortest_side = 32;
  // With the room to spare in blocks of memory, this keeps a texture within twice its texels.
  constexpr double most_padding = 1.6;
  const gpu::Capabilities& device = graph.capabilities();
  const Size size = texture.image.size();
  const double most_bytes = most_padding * 4 * static_cast<double>(texel_count(image));
  if (device.image_table_size == 0 || std::min(size.width, size.height) < shortest_side ||
      std::max(size.width, size.height) > device.max_image_side ||
      most_bytes > static_cast<double>(device.max_block_bytes))
    return std::nullopt;

  const std::shared_ptr<gpu::Image> own =
      graph.lasting_image({.format = key.second == Encoding::linear ? gpu::Format::rgba8 : gpu::Format::rgba8_srgb,
                           .size = size,
                           .levels = static_cast<int>(level_count(image))});
  if (static_cast<double>(own->resident_bytes()) > most_bytes) return std::nullopt;
  const std::optional<std::uint32_t> number =
      own->enter_table(address_mode(texture.wrap_u), address_mode(texture.wrap_v));
  if (!number) return std::nullopt;

  const gpu::ImageId id = new_images_.emplace_back(graph.import(own));
  std::vector<std::byte> room;
  graph.copy(graph.stage(stored_texels(texture.image.bytes(), image, room)), id);
  graph.make_mipmaps(id, 0, 1);
  own_images_[key] = own;
  held_images_.reset();
  return TextureRef{image.bits | TEXTURE_OWN_IMAGE | *number << TEXTURE_FLAG_BITS, image.size};
}

void Textures::patch_own_image(gpu::FrameGraph& graph, const Image& source, TextureKey key,
                               std::span<const TexturePatch> patches) {
  const gpu::ImageId id = new_images_.emplace_back(graph.import(own_images_.at(key)));
  for (const auto& [first, last, version] : patches) {
    const Size size{last.x - first.x + 1, last.y - first.y + 1};
    std::vector<std::byte> texels, room;
    for (int row = first.y; row <= last.y; ++row) append_texels(source, {first.x, row}, size.width, texels);
    graph.copy(graph.stage(stored_texels(texels, placed_.at(key).image, room)), id, first.x, first.y, size);
  }
  graph.make_mipmaps(id, 0, 1);
}

TexturePools Textures::flush(gpu::FrameGraph& graph, const SceneData& scene) {
  const auto source_of = [&](TextureKey key) -> const Image& { return scene.textures.at(key.first)->texture.image; };
  for (auto& [key, patches] : std::exchange(patches_, {})) {
    if (own_images_.contains(key)) {
      patch_own_image(graph, source_of(key), key, patches);
    } else {
      tiled_.patch(key, std::move(patches));
    }
  }
  const TexturePools pools = tiled_.flush(graph, source_of);
  graph.order(new_images_, pools.tiles);
  new_images_.clear();
  if (!held_images_) held_images_ = std::make_shared<const Images>(own_images_);
  graph.hold(held_images_);
  return pools;
}

std::uint32_t Textures::variant(const gpu::Capabilities& device) const {
  // A software driver runs every branch. On a GPU few pipelines serve all scenes, so that a new texture rarely compiles
  // one. Merely having the code for tiles costs the surfaces pass a tenth, so a scene with none goes without.
  constexpr std::uint32_t first_two = 3, all = (1u << TEXTURE_POOLS) - 1;
  const std::uint32_t in_use = tiled_.pools_in_use();
  const std::uint32_t pools = device.software || in_use == 0 ? in_use : in_use <= first_two ? first_two : all;
  return pools << TEXTURE_VARIANT_FLAG_BITS | (device.image_table_size > 0 ? TEXTURES_WITH_OWN_IMAGES : 0) |
         (device.anisotropic_filtering ? TEXTURES_ANISOTROPIC : 0);
}

}  // namespace rushlight::gpu_scene
