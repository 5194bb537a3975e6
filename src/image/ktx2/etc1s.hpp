#pragma once

#include "image/ktx2/container.hpp"

namespace rushlight::ktx2 {

/// The base level of an ETC1S file, as four uint8 channels. A second slice gives alpha, which is otherwise 255.
Image decode_etc1s(const Container& file);

}  // namespace rushlight::ktx2
