#pragma once

#include "core/random.hpp"
#include "optics/bsdf_sampling.h"
#include "optics/light_sampling.h"
#include "optics/material_sample.h"

// Seeded materials, lights and directions.
namespace rushlight::optics {

inline constexpr vec3 z_axis(0, 0, 1);

inline vec2 random_square(Random& random) {
  return {random.between(0, 1), random.between(0, 1)};
}

inline vec3 at_cosine(float cosine, float azimuth = 0) {
  const float sine = std::sqrt(1 - cosine * cosine);
  return {sine * std::cos(azimuth), sine * std::sin(azimuth), cosine};
}

/// With a z of at least `lowest`.
inline vec3 random_direction(Random& random, float lowest = -1) {
  const float cosine = random.between(lowest, 1);
  return at_cosine(cosine, random.between(-PI, PI));
}

/// From 0 to 1, and often at an end, where real materials mostly are.
inline float random_factor(Random& random) {
  return saturate(random.between(-0.3f, 1.3f));
}

inline vec3 random_color(Random& random) {
  return {random_factor(random), random_factor(random), random_factor(random)};
}

inline MaterialFactors random_material(Random& random) {
  return {.base_color = vec4(random_color(random), 1),
          .specular_color = random.chance(0.5f) ? vec3(1) : 3.0f * random_color(random),
          .specular = random.chance(0.5f) ? 1 : random_factor(random),
          .metallic = random.chance(0.5f) ? 0 : random_factor(random),
          .roughness = random.between(0, 1),
          .ior = random.between(1, 2.5f),
          .transmission = random.chance(0.5f) ? 0 : random_factor(random),
          .clearcoat = random.chance(0.5f) ? 0 : random_factor(random),
          .clearcoat_roughness = random.between(0, 1),
          .normal_scale = 1,
          .clearcoat_normal_scale = 1,
          .iridescence = random.chance(0.7f) ? 0 : random_factor(random),
          .sheen_color = random.chance(0.7f) ? vec3(0) : random_color(random),
          .sheen_roughness = random.between(0, 1),
          .diffuse_transmission_color = random_color(random),
          .diffuse_transmission = random.chance(0.7f) ? 0 : random_factor(random),
          .iridescence_ior = random.between(1, 2.5f),
          .iridescence_thickness_min = 100,
          .iridescence_thickness_max = random.between(0, 1000),
          .anisotropy = random.chance(0.7f) ? 0 : random_factor(random),
          .anisotropy_rotation = random.between(-PI, PI)};
}

/// Of a surface that faces +Z. It bounds a volume unless `eta` is 0.
inline Bsdf flat_bsdf(const MaterialFactors& material, vec3 to_eye, float eta = 0) {
  const LayerNormals normals = make_material_sample(material).tangent_normals;
  Bsdf bsdf = make_bsdf(reflectance_of(material), extra_layers_of(material, normals, to_eye), z_axis, to_eye);
  if (eta > 0) set_volume_boundary(bsdf, eta, material.ior);
  return bsdf;
}

/// For flat_bsdf(): a thin sheet, or a volume from either side.
inline float random_eta(Random& random, const MaterialFactors& material) {
  if (material.transmission == 0 || random.chance(0.3f)) return 0;
  return random.chance(0.5f) ? material.ior : 1 / material.ior;
}

inline MaterialFactors plastic(vec3 color, float roughness) {
  return {.base_color = vec4(color, 1), .specular_color = vec3(1), .specular = 1, .roughness = roughness, .ior = 1.5f};
}

/// The mean weight of a lobe's samples.
inline vec3 sampled_albedo(const Bsdf& bsdf, uint lobe) {
  constexpr int count = 2584;
  dvec3 sum(0);
  for (int index = 0; index < count && has_lobe(bsdf, lobe); ++index)
    sum += sample_lobe(bsdf, lobe, lattice_point(index, count, vec2(0.5f)), z_axis).weight;
  return sum / double{count};
}

inline vec3 sampled_albedo(const Bsdf& bsdf) {
  vec3 sum(0);
  for (uint lobe = 0; lobe < LOBE_COUNT; ++lobe) sum += sampled_albedo(bsdf, lobe);
  return sum;
}

inline LightSource random_light(Random& random, uint kind) {
  const vec3 direction = random_direction(random);
  const float cos_outer = kind == LIGHT_SPOT ? random.between(0, 0.5f) : NO_CONE;
  return {.direction = direction,
          .cos_outer = cos_outer,
          .cone_scale = kind == LIGHT_SPOT ? cone_scale(0.9f, cos_outer) : 1,
          .radius = kind == LIGHT_RECTANGLE ? 0 : random.between(0.3f, 1.5f),
          .half_size = kind == LIGHT_RECTANGLE ? 0.3f + 2.0f * random_square(random) : vec2(0),
          .strength = 0.1f + random_color(random),
          .kind = kind,
          .up = normalize(cross(direction, random_direction(random))),
          .pattern_scale = random.between(-1, 1),
          .inverse_range_squared = random.between(0, 0.1f)};
}

}  // namespace rushlight::optics
