#pragma once

#include <cstdint>

// There are eight layers, each a bit. An object is in some of them, and a light or a camera sees it if its
// `layer_mask` has any of those.
namespace rushlight {

inline constexpr std::uint32_t default_layer = 1;
inline constexpr std::uint32_t all_layers = 255;

}  // namespace rushlight
