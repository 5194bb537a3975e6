#pragma once

#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include "optics/patterns.h"
#include "rushlight/light.hpp"

namespace rushlight {

struct SceneData;

/// What a light's cookie and profile multiply it by: linear RGB from 0 to 1, laid out as optics::pattern_uv() says.
struct LightPattern {
  std::vector<std::uint32_t> texels;  ///< PATTERN_SIDE squared, in rows from the top. See unpack_pattern_texel().
  float edge_angle = 0;               ///< 0 for a slide, whose edge is the light's outer angle.

  /// Bilinear, and clamped at the edges.
  vec3 at(vec2 uv) const;
  float scale(float outer_angle) const;
};

struct PatternSource {
  TextureId cookie;
  ProfileId profile;
  float outer_angle = 0;  ///< It matters only with both.

  /// Equal for sources that give the same pattern.
  using Key = std::tuple<std::uint32_t, std::uint32_t, float>;
  Key key() const { return {cookie.generation, profile.generation, cookie && profile ? outer_angle : 0}; }
};

/// The patterns that a scene's lights have. Each is baked once, and lasts while a light or a renderer holds it.
class LightPatterns {
 public:
  /// Null if the source has neither a cookie nor a profile.
  std::shared_ptr<const LightPattern> find(const SceneData& scene, const PatternSource& source);
  /// Call it when a texture has changed. Returns whether any pattern was made of it.
  bool forget(TextureId cookie);

 private:
  std::map<PatternSource::Key, std::weak_ptr<const LightPattern>> baked_;
};

}  // namespace rushlight
