#include "gpu_scene/assets/textures.hpp"

#include <algorithm>
#include <bit>

#include "shaders/gpu_scene.hpp"

namespace rushlight::gpu_scene {
namespace {

int side_of(std::uint32_t pool) {
  return static_cast<int>(SMALLEST_TEXTURE << pool % TEXTURE_SIZES);
}

std::uint32_t pool_of(TextureRef place) {
  return place.bits % TEXTURE_POOLS;
}

int layer_of(TextureRef place) {
  return static_cast<int>(place.bits >> 16);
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

gpu::BufferId add_square(gpu::FrameGraph& graph, const Image& image, TextureRef place) {
  const int side = side_of(pool_of(place));
  if (image.size() == Size{side, side} && !(place.bits & TEXTURE_PREMULTIPLIED)) return graph.stage(image.bytes());
  const gpu::BufferId source = graph.upload(image.bytes());
  const gpu::BufferId square = graph.buffer(std::size_t{4} * side * side);
  graph.compute(shaders::enlarge_texture).read(source).write(square).constants(place).cover(Size{side, side});
  return square;
}

}  // namespace

std::vector<std::uint32_t> Textures::update(const SceneData& scene) {
  std::vector<std::uint32_t> dropped;
  places_.resize(scene.textures.capacity());
  scene.textures.for_each_change(cursor_, [&](std::uint32_t slot, const TextureRecord*) {
    if (std::ranges::any_of(places_[slot], [](const auto& place) { return place.has_value(); }))
      dropped.push_back(slot);
    for (std::optional<TextureRef>& place : places_[slot]) {
      if (place) pools_[pool_of(*place)].layers.free({place->bits >> 16, 1});
      place.reset();
    }
  });
  return dropped;
}

TextureRef Textures::use(const gpu::Capabilities& device, const SceneData& scene, std::uint32_t slot,
                         Encoding encoding) {
  const bool srgb = encoding != Encoding::linear;
  std::optional<TextureRef>& place = places_[slot][static_cast<int>(encoding)];
  if (place) return *place;
  const Texture& texture = scene.textures.at(slot)->texture;
  const Size size = texture.image.size();
  const bool premultiplied = encoding == Encoding::premultiplied_srgb && gains_by_premultiplying(texture.image);
  for (std::uint32_t pool = srgb * TEXTURE_SIZES; pool < (srgb + 1) * TEXTURE_SIZES; ++pool) {
    if (side_of(pool) < std::max(size.width, size.height)) continue;
    const gpu::Range layer = pools_[pool].layers.allocate(1);
    if (static_cast<int>(layer.first) >= device.max_image_layers) {
      pools_[pool].layers.free(layer);  // The next size up has room.
      continue;
    }
    place = {pool | sampling_bits(texture) | (premultiplied ? TEXTURE_PREMULTIPLIED : 0) | layer.first << 16,
             static_cast<std::uint32_t>(size.width | size.height << 16)};
    uploads_.push_back({slot, *place});
    return *place;
  }
  fail(ErrorCode::limit, "{} has no room for another texture of {}x{}", device.name, size.width, size.height);
}

gpu::ImageId Textures::grow(gpu::FrameGraph& graph, std::uint32_t index) {
  Pool& pool = pools_[index];
  const gpu::ImageId old = pool.image ? graph.import(pool.image) : graph.placeholder(gpu::Format::rgba8);
  const int needed = static_cast<int>(pool.layers.end());
  if (needed <= pool.capacity) return old;
  const int capacity = std::clamp(pool.capacity * 3 / 2, needed, graph.capabilities().max_image_layers);
  const int side = side_of(index);
  pool.image = graph.lasting_image({.format = index < TEXTURE_SIZES ? gpu::Format::rgba8 : gpu::Format::rgba8_srgb,
                                    .size = {side, side},
                                    .levels = static_cast<int>(std::bit_width(static_cast<unsigned>(side))),
                                    .layers = capacity});
  const gpu::ImageId grown = graph.import(pool.image);
  if (pool.capacity > 0) graph.copy(old, grown, pool.capacity);
  pool.capacity = capacity;
  return grown;
}

std::array<gpu::ImageId, TEXTURE_POOLS> Textures::flush(gpu::FrameGraph& graph, const SceneData& scene) {
  std::array<gpu::ImageId, TEXTURE_POOLS> images;
  for (std::uint32_t index = 0; index < TEXTURE_POOLS; ++index) images[index] = grow(graph, index);
  for (const auto& [slot, place] : std::exchange(uploads_, {})) {
    const gpu::ImageId pool = images[pool_of(place)];
    graph.copy(add_square(graph, scene.textures.at(slot)->texture.image, place), pool, layer_of(place));
    graph.make_mipmaps(pool, layer_of(place), 1);
  }
  return images;
}

std::uint32_t Textures::pools_in_use() const {
  std::uint32_t bits = 0;
  for (std::uint32_t index = 0; index < TEXTURE_POOLS; ++index) bits |= (pools_[index].image ? 1u : 0u) << index;
  return bits;
}

}  // namespace rushlight::gpu_scene
