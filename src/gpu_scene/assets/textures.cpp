#include "gpu_scene/assets/textures.hpp"

#include <algorithm>

#include <tbb/parallel_for.h>

#include "gpu/resources.hpp"
#include "optics/color.h"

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

/// Premultiplying costs up to a step of the 8 bits, and changes nothing unless both colour and alpha vary.
bool gains_by_premultiplying(const Image& image) {
  const std::span texels(reinterpret_cast<const std::uint32_t*>(image.bytes().data()), image.bytes().size() / 4);
  const auto varies = [&](std::uint32_t mask) {
    return std::ranges::any_of(texels, [&](std::uint32_t texel) { return ((texel ^ texels[0]) & mask) != 0; });
  };
  return varies(0xff000000) && varies(0x00ffffff);
}

/// By alpha, then by sRGB value: their product in linear light, as sRGB.
const auto& premultiplied_values() {
  static const auto table = [] {
    std::vector<std::array<std::byte, 256>> products(256);
    for (int alpha = 0; alpha < 256; ++alpha) {
      for (int value = 0; value < 256; ++value) {
        const float light = srgb_to_linear(static_cast<float>(value) / 255) * static_cast<float>(alpha) / 255;
        products[alpha][value] = static_cast<std::byte>(std::lround(255 * linear_to_srgb(vec3(light)).x));
      }
    }
    return products;
  }();
  return table;
}

/// Level 0 as the GPU holds it: the user's own bytes, or else in `room`.
std::span<const std::byte> stored_texels(const Texture& texture, TextureRef image, std::vector<std::byte>& room) {
  const std::span<const std::byte> given = texture.image.bytes();
  if (!(image.bits & TEXTURE_PREMULTIPLIED)) return given;
  room.resize(given.size());
  const auto& products = premultiplied_values();
  const std::size_t row_bytes = std::size_t{4} * texture.image.size().width;
  tbb::parallel_for(0, texture.image.size().height, [&](int row) {
    for (std::size_t at = row * row_bytes; at < (row + 1) * row_bytes; at += 4) {
      const auto& with_alpha = products[std::to_integer<int>(given[at + 3])];
      for (std::size_t channel = at; channel < at + 3; ++channel)
        room[channel] = with_alpha[std::to_integer<int>(given[channel])];
      room[at + 3] = given[at + 3];
    }
  });
  return room;
}

}  // namespace

std::vector<std::uint32_t> Textures::update(const SceneData& scene) {
  std::vector<std::uint32_t> dropped;
  scene.textures.for_each_change(cursor_, [&](std::uint32_t slot, const TextureRecord*) {
    const auto first = placed_.lower_bound({slot, Encoding{}}), end = placed_.lower_bound({slot + 1, Encoding{}});
    if (first != end) dropped.push_back(slot);
    for (auto texture = first; texture != end; ++texture) {
      if (own_images_.erase(texture->first) > 0) {
        held_images_.reset();
      } else {
        tiled_.remove(texture->first);
      }
    }
    placed_.erase(first, end);
  });
  return dropped;
}

TextureRef Textures::use(gpu::FrameGraph& graph, const SceneData& scene, std::uint32_t slot, Encoding encoding) {
  const TextureKey key{slot, encoding};
  if (const auto known = placed_.find(key); known != placed_.end()) return known->second;
  const Texture& texture = scene.textures.at(slot)->texture;
  const Size size = texture.image.size();
  const bool premultiplied = encoding == Encoding::premultiplied_srgb && gains_by_premultiplying(texture.image);
  const TextureRef image{sampling_bits(texture) | (premultiplied ? TEXTURE_PREMULTIPLIED : 0),
                         static_cast<std::uint32_t>(size.width | size.height << 16)};
  const std::optional<TextureRef> own = add_own_image(graph, texture, key, image);
  return placed_[key] = own ? *own : tiled_.add(key, image);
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
  graph.copy(graph.stage(stored_texels(texture, image, room)), id);
  graph.make_mipmaps(id, 0, 1);
  own_images_[key] = own;
  held_images_.reset();
  return TextureRef{image.bits | TEXTURE_OWN_IMAGE | *number << TEXTURE_FLAG_BITS, image.size};
}

TexturePools Textures::flush(gpu::FrameGraph& graph, const SceneData& scene) {
  std::vector<std::byte> room;
  const TexturePools pools = tiled_.flush(graph, [&](TextureKey key) {
    return stored_texels(scene.textures.at(key.first)->texture, placed_.at(key), room);
  });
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
