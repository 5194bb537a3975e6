// A material as every renderer reads it. scene/material_table.hpp fills it from the public Material.
#ifndef RUSHLIGHT_OPTICS_MATERIAL_H
#define RUSHLIGHT_OPTICS_MATERIAL_H

#include "optics/shared.h"

SHARED_BEGIN

// Sheen, iridescence, anisotropy, diffuse transmission and dispersion are the rare layers. A shader is compiled without
// them unless its scene has one: see World::declare().
#ifdef __cplusplus
SHARED_CONSTANT bool WITH_RARE_LAYERS = true;
#else
layout(constant_id = 8) const bool WITH_RARE_LAYERS = false;
#endif

// The place of each map in a renderer's list of a material's maps. Films depend on it, so a new map goes last.
SHARED_CONSTANT uint MAP_BASE_COLOR = 0u;
SHARED_CONSTANT uint MAP_METALLIC_ROUGHNESS = 1u;
SHARED_CONSTANT uint MAP_NORMAL = 2u;
SHARED_CONSTANT uint MAP_OCCLUSION = 3u;
SHARED_CONSTANT uint MAP_EMISSION = 4u;
SHARED_CONSTANT uint MAP_SPECULAR = 5u;
SHARED_CONSTANT uint MAP_SPECULAR_COLOR = 6u;
SHARED_CONSTANT uint MAP_TRANSMISSION = 7u;
SHARED_CONSTANT uint MAP_THICKNESS = 8u;
SHARED_CONSTANT uint MAP_CLEARCOAT = 9u;
SHARED_CONSTANT uint MAP_CLEARCOAT_ROUGHNESS = 10u;
SHARED_CONSTANT uint MAP_CLEARCOAT_NORMAL = 11u;
SHARED_CONSTANT uint MAP_SHEEN_COLOR = 12u;
SHARED_CONSTANT uint MAP_SHEEN_ROUGHNESS = 13u;
SHARED_CONSTANT uint MAP_IRIDESCENCE = 14u;
SHARED_CONSTANT uint MAP_IRIDESCENCE_THICKNESS = 15u;
SHARED_CONSTANT uint MAP_ANISOTROPY = 16u;
SHARED_CONSTANT uint MAP_DIFFUSE_TRANSMISSION = 17u;
SHARED_CONSTANT uint MAP_DIFFUSE_TRANSMISSION_COLOR = 18u;
SHARED_CONSTANT uint MAP_COUNT = 19u;

// MaterialFactors.flags has a bit for each map that is present, then these.
SHARED_CONSTANT uint ALL_MAPS = (1u << MAP_COUNT) - 1u;
SHARED_CONSTANT uint MATERIAL_UNLIT = 1u << MAP_COUNT;
SHARED_CONSTANT uint MATERIAL_BLENDED = 2u << MAP_COUNT;
SHARED_CONSTANT uint MATERIAL_MASKED = 4u << MAP_COUNT;
SHARED_CONSTANT uint MATERIAL_DOUBLE_SIDED = 8u << MAP_COUNT;

// A smoother lobe than this counts as a mirror.
SHARED_CONSTANT float ROUGHEST_POLISHED = 0.15f;

// A member with the name of one of Material's is a copy of it. Members are grouped in sixteen bytes, which a GPU reads
// with one load, and those that most passes read come first.
struct MaterialFactors {
  vec4 base_color;  // With alpha.
  vec3 emission;
  uint flags;
  vec3 specular_color;
  float specular;
  float metallic;
  float roughness;
  float ior;
  float alpha_cutoff;
  vec3 absorption;  // Per metre, inside the volume.
  float transmission;
  float thickness;
  float clearcoat;
  float clearcoat_roughness;
  float occlusion_strength;
  float normal_scale;
  float clearcoat_normal_scale;
  float dispersion;
  float iridescence;
  vec3 sheen_color;
  float sheen_roughness;
  vec3 diffuse_transmission_color;
  float diffuse_transmission;
  float iridescence_ior;
  float iridescence_thickness_min;
  float iridescence_thickness_max;
  float anisotropy;
  float anisotropy_rotation;
  uint code;  // On the GPU, what its shader's surface() takes: see gpu_scene/code/records.h. 0 if it has none.
  vec2 padding;
};
SHARED_SIZE(MaterialFactors, 176)

SHARED bool has_map(SHARED_IN(MaterialFactors) factors, uint map) {
  return (factors.flags & 1u << map) != 0u;
}

SHARED_END
#endif
