#pragma once

#include <span>

#include "flat/geometry.hpp"
#include "rushlight/flat/renderer.hpp"

namespace rushlight::flat {

/// Writes row `y` of the art to the caller's pixels: upscaled, with scanlines, and in their byte order. It may change
/// `row`. The target's stride is not 0, and its corner lies `crop` of its own pixels within the art.
void write_row(std::span<std::uint32_t> row, int y, const Look& look, ivec2 crop, const Pixels& target);

}  // namespace rushlight::flat
