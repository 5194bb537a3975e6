#pragma once

#include "formats/phong/opacity.hpp"

namespace rushlight::phong {

/// A description's roughness and metalness maps as the one that glTF has: roughness in green, and metalness in blue.
/// One of the images may be empty, and its channel is then 1.
LaidImage pack_metallic_roughness(const Description& description, Image roughness, Image metalness);

}  // namespace rushlight::phong
