#pragma once

#include "flat/pipeline.hpp"

namespace rushlight::flat {

/// Throws Error, with the nearest name, if there is no such buffer.
void check_buffer(std::string_view name);

/// A buffer other than the picture, from a frame that was kept, as four floats for each pixel of art.
Image read_buffer(const Pipeline& pipeline, const Look& look, std::string_view name);

/// The same as four bytes, in colours made for looking at.
Image show_buffer(const Pipeline& pipeline, const Look& look, std::string_view name);

}  // namespace rushlight::flat
