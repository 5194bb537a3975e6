#pragma once

#include <optional>

#include "optics/light_sampling.h"
#include "trace/world/surface.hpp"

// One source of light, and the ways to sample it. optics/light_sampling.h does that in floats, relative to the point
// that is lit. Here are its place in the world, the ends of shadow rays, and the objects that glow.
namespace rushlight::trace {

using optics::IncidentLight, optics::LIGHT_ELLIPSOID, optics::LIGHT_TRIANGLE;

struct Emitter : optics::LightSource {
  bool is_punctual() const { return !optics::has_area(kind); }
  bool is_glowing_object() const { return kind >= LIGHT_TRIANGLE; }
  /// A sphere or rectangle light: rays see it, but it is not in the hierarchy.
  bool is_lamp() const { return !is_punctual() && !is_glowing_object(); }
  bool sees(const Surface& surface) const { return !optics::overlooks(unseen_layers, surface.layers); }
  vec3 offset_from(dvec3 point) const { return position - point; }

  dvec3 position{0};
  const LightPattern* pattern = nullptr;  ///< A cookie or a profile, which the scene holds.
  Primitive primitive;                    ///< Of a glowing object.
};

Emitter make_emitter(const WorldLight& light, float scale);
/// `kind` is LIGHT_TRIANGLE or LIGHT_ELLIPSOID.
Emitter make_emitter(std::uint32_t kind, Primitive primitive);

/// What a punctual light sends to a point, through its pattern.
IncidentLight incident_from(const Emitter& light, dvec3 point);

/// Aims a shadow ray from its origin at a point of a punctual light's disc. `normal` is as for shadow_disc().
inline void aim_at(const Emitter& light, vec2 on_disc, vec3 normal, Ray& ray) {
  ray.unseen_layers = light.unseen_layers;
  if (light.radius > 0) {
    const vec4 way = shadow_disc_ray(shadow_disc(light, light.offset_from(ray.origin), normal), on_disc);
    ray.direction = way;
    ray.t_max = way.w;
  } else if (light.kind == optics::LIGHT_SUN) {
    ray.direction = -light.direction;
  } else {
    ray.direction = light.offset_from(ray.origin);
    ray.t_max = optics::SHORT_OF_LIGHT;
  }
}

/// A point of an emitter with a size, or a direction to the sky.
struct LightSample {
  vec3 direction{0};
  vec3 radiance{0};
  float pdf = 0;  ///< By solid angle. 0 if there is no sample.
  /// Where a shadow ray ends: just short of the emitter. None for the sky.
  std::optional<dvec3> target;
};

LightSample sample_emitter(const World& world, const Emitter& emitter, dvec3 from, vec2 u);
/// With which sample_emitter() picks the direction to a point of it.
float emitter_pdf(const World& world, const Emitter& emitter, dvec3 from, dvec3 point);

/// Where a ray meets a lamp's glowing side, if it does within its range of t.
std::optional<float> intersect_lamp(const Emitter& lamp, const Ray& ray);

}  // namespace rushlight::trace
