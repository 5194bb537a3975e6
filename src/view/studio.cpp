#include "view/environment.hpp"

namespace rushlight {
namespace {

struct SoftBox {
  vec3 direction;
  vec2 half_size;  // As tangents.
  vec3 luminance;
};

// Key, fill and rim, for a camera towards +Z.
constexpr SoftBox soft_boxes[] = {
    {{-0.55f, 0.75f, 0.65f}, {0.36f, 0.30f}, {6.2f, 5.9f, 5.5f}},
    {{0.95f, 0.20f, 0.35f}, {0.22f, 0.42f}, {1.7f, 1.85f, 2.1f}},
    {{0.25f, 0.60f, -0.85f}, {0.50f, 0.12f}, {3.6f, 3.6f, 3.7f}},
};

vec3 studio_luminance(vec3 direction) {
  constexpr float floor = 0.16f;
  constexpr float ceiling = 0.42f;
  constexpr float edge = 0.2f;
  vec3 luminance(glm::mix(floor, ceiling, glm::smoothstep(-0.25f, 0.35f, direction.y)));
  for (const SoftBox& box : soft_boxes) {
    const vec3 local = direction * mat3(axes_facing(box.direction, {0, 1, 0}));
    if (local.z >= 0) continue;
    const vec2 inside = 1.0f - glm::smoothstep(1 - edge, 1 + edge, glm::abs(vec2(local) / local.z) / box.half_size);
    luminance += box.luminance * (inside.x * inside.y);
  }
  return luminance;
}

}  // namespace

std::shared_ptr<const Image> studio_map() {
  static const auto map = paint_map({256, 128}, studio_luminance);
  return map;
}

}  // namespace rushlight
