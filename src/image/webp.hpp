#pragma once

#include "image/codecs.hpp"

namespace rushlight {

/// 0x0 unless the bytes start as a WebP does.
Size claimed_webp_size(Bytes bytes);

}  // namespace rushlight
