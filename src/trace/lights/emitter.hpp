#pragma once

#include <optional>

#include "trace/warps.hpp"
#include "trace/world/surface.hpp"

// One source of light, and the ways to sample it.
namespace rushlight::trace {

struct Emitter {
  enum class Kind { sun, point, sphere, rectangle, triangle, ellipsoid };

  /// It has no size, so only light sampling finds it. A spot light is a point with a cone.
  bool is_punctual() const { return kind <= Kind::point; }
  /// A sphere or rectangle light: rays see it, but it is not in the hierarchy.
  bool is_lamp() const { return kind == Kind::sphere || kind == Kind::rectangle; }

  Kind kind;
  bool casts_shadows = true;
  dvec3 position{0};
  vec3 strength{0};  ///< Lux, candela or cd/m². A glowing object has its material instead.
  vec3 direction{0, 0, 1};
  vec3 half_width{0}, half_height{0};  ///< Of a rectangle.
  float radius = 0;                    ///< For a sun, at a distance of 1.
  float inverse_range_squared = 0;
  float cos_outer = -2, cone_scale = 1;
  const LightPattern* pattern = nullptr;  ///< A cookie or a profile, which the scene holds.
  vec3 up{0};
  float pattern_scale = 0;
  Primitive primitive;   ///< Of a glowing object.
  std::uint32_t id = 0;  ///< Of a lamp, in the `id` buffer.
};

Emitter make_emitter(const WorldLight& light, float scale);

/// What a punctual light sends to a point.
struct Beam {
  vec3 direction;  ///< To the light.
  float distance;  ///< 1 for a sun.
  vec3 lux;
};

Beam beam_from(const Emitter& emitter, dvec3 point);

/// Shadow rays stop this far along the way to a light, so that one that lies on a surface shines from it.
inline constexpr float short_of_light = 1 - 1e-4f;

/// The disc that softens a punctual light's shadows, as a shadow ray's origin sees it.
class ShadowDisc {
 public:
  /// `normal` is the geometric one, on the side of the light.
  ShadowDisc(const Emitter& emitter, const Beam& beam, dvec3 origin, vec3 normal);

  /// The direction to a point of the unit disc, and the `t_max` at which it comes within the light's radius.
  vec4 ray_to(vec2 point) const {
    vec3 way = axis_ + across_[0] * point.x + across_[1] * point.y;
    const float length_squared = glm::dot(way, way);
    const float entry = (1 - std::sqrt(std::max(1 - length_squared * (1 - radius_squared_), 0.0f))) / length_squared;
    // A surface does not hide part of the disc from itself.
    way -= horizon_ * (2 * std::min(glm::dot(way, horizon_), 0.0f));
    return {way, entry * reach_ + beyond_};
  }

 private:
  vec3 axis_, across_[2], horizon_;
  float radius_squared_ = 0, reach_ = 0, beyond_ = 0;
};

/// Aims a shadow ray from its origin at a point of a punctual light's disc. `normal` is as for ShadowDisc.
inline void aim_at(const Emitter& light, const Beam& beam, vec2 on_disc, vec3 normal, Ray& ray) {
  if (light.radius > 0) {
    const vec4 way = ShadowDisc(light, beam, ray.origin, normal).ray_to(on_disc);
    ray.direction = way;
    ray.t_max = way.w;
  } else if (light.kind == Emitter::Kind::sun) {
    ray.direction = beam.direction;
  } else {
    ray.direction = light.position - ray.origin;
    ray.t_max = short_of_light;
  }
}

/// A point of an emitter with a size, or a direction to the sky.
struct LightSample {
  vec3 direction{0};
  vec3 radiance{0};
  float density = 0;  ///< By solid angle. 0 if there is no sample.
  /// Where a shadow ray ends: just short of the emitter. None for the sky.
  std::optional<dvec3> target;
};

LightSample sample_emitter(const World& world, const Emitter& emitter, dvec3 from, vec2 u);
/// With which sample_emitter() picks the direction to a point of it.
float emitter_pdf(const World& world, const Emitter& emitter, dvec3 from, dvec3 point);

/// Where a ray meets a lamp's glowing side, if it does within its range of t.
std::optional<float> intersect_lamp(const Emitter& lamp, const Ray& ray);
/// Its luminance, faded by its range.
vec3 lamp_radiance(const Emitter& lamp, dvec3 from);
/// The integral of the cosine over the part of a lamp that is above the horizon.
float projected_solid_angle(const Emitter& lamp, dvec3 from, vec3 normal);

}  // namespace rushlight::trace
