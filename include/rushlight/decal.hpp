#pragma once

#include "rushlight/ids.hpp"
#include "rushlight/layers.hpp"
#include "rushlight/math.hpp"

namespace rushlight {

/// A picture that is stuck on the surfaces round a point, and folds over their corners without stretching. The one that
/// was added or set last lies on top.
struct Decal {
  /// Its base colour, metallic, roughness, specular and normal map cover the surface's own, as far as its alpha says.
  MaterialId material;
  Point position;        ///< Its centre, in the parent's space.
  Vec3 normal{0, 1, 0};  ///< Out of the surface.
  Vec3 up{0, 1, 0};      ///< The top of its maps is as close to this as it can be; along Z if it faces along this.
  Vec2 size{1, 1};       ///< Width and height in metres, whatever the parent's scale.
  float depth = 0;       ///< Metres that it reaches in front of its plane and behind. With 0, enough to fold it all.
  ObjectId parent;
  std::uint32_t layer_mask = all_layers;  ///< It leaves objects in none of these layers alone.
};

}  // namespace rushlight
