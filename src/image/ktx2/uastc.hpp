#pragma once

#include "image/codecs.hpp"

namespace rushlight::ktx2 {

constexpr std::size_t uastc_block_bytes = 16;

/// Four uint8 channels from `blocks`, which must cover `size`. Throws Error if a block has a reserved mode or
/// partition.
Image decode_uastc(Bytes blocks, Size size);

}  // namespace rushlight::ktx2
