#pragma once

#include <optional>
#include <span>

#include "flat/post/resolve.hpp"
#include "rushlight/flat/renderer.hpp"

namespace rushlight::flat {

/// Whether blocks may be written as they are resolved, in place of write_row().
bool takes_blocks(const Look& look, const Pixels& target);

/// The block at `corner` of a target that takes blocks, if all of it lies within.
std::optional<BlockOutput> block_in(const Pixels& target, ivec2 corner);

/// Copies the part of a block that lies within the target.
void write_part(const BlockOutput& block, ivec2 corner, const Pixels& target);

/// Writes row `y` of the art to the caller's pixels: upscaled, with scanlines, and in their byte order. It may change
/// `row`. The target's stride is not 0, and its corner lies `crop` of its own pixels within the art.
void write_row(std::span<std::uint32_t> row, int y, const Look& look, ivec2 crop, const Pixels& target);

}  // namespace rushlight::flat
