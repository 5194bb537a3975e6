#pragma once

#include <span>
#include <vector>

#include "gpu_scene/assets/texture_ref.h"
#include "rushlight/image.hpp"

// A texture's first level, as the GPU holds it.
namespace rushlight::gpu_scene {

/// Premultiplying costs up to a step of the 8 bits, and changes nothing unless both colour and alpha vary.
bool gains_by_premultiplying(const Image& image);

/// `given` itself, or else a copy in `room` if the image is premultiplied.
std::span<const std::byte> stored_texels(std::span<const std::byte> given, TextureRef image,
                                         std::vector<std::byte>& room);

/// Adds a run of texels from one row to `bytes`.
void append_texels(const Image& image, ivec2 first, int count, std::vector<std::byte>& bytes);

}  // namespace rushlight::gpu_scene
