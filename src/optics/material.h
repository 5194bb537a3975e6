// A material as every renderer reads it. scene/material_table.hpp fills it from the public Material.
#ifndef RUSHLIGHT_OPTICS_MATERIAL_H
#define RUSHLIGHT_OPTICS_MATERIAL_H

#include "optics/shared.h"

SHARED_BEGIN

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
SHARED_CONSTANT uint MAP_COUNT = 12u;

// MaterialFactors.flags has a bit for each map that is present, then these.
SHARED_CONSTANT uint ALL_MAPS = (1u << MAP_COUNT) - 1u;
SHARED_CONSTANT uint MATERIAL_UNLIT = 1u << MAP_COUNT;
SHARED_CONSTANT uint MATERIAL_BLENDED = 2u << MAP_COUNT;
SHARED_CONSTANT uint MATERIAL_MASKED = 4u << MAP_COUNT;
SHARED_CONSTANT uint MATERIAL_DOUBLE_SIDED = 8u << MAP_COUNT;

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
  vec2 padding;
};
SHARED_SIZE(MaterialFactors, 112)

SHARED bool has_map(SHARED_IN(MaterialFactors) factors, uint map) {
  return (factors.flags & 1u << map) != 0u;
}

SHARED_END
#endif
