#pragma once

#include <array>
#include <limits>
#include <variant>

#include "core/checks.hpp"
#include "optics/material.h"
#include "rushlight/material.hpp"

// The one list of a Material's parameters and maps. Validation, scene files, the C API, the renderers' record and the
// film's fingerprint all follow from it. The lists are macros so that a row can name a member of any struct.

// clang-format off
/// ROW(member of Material, its range, when it is in a film's fingerprint)
#define MATERIAL_PARAMETERS(ROW)                               \
  ROW(base_color,                  fraction,          always)  \
  ROW(metallic,                    fraction,          always)  \
  ROW(roughness,                   fraction,          always)  \
  ROW(emission,                    not_negative,      always)  \
  ROW(alpha,                       fraction,          always)  \
  ROW(alpha_mode,                  any,               always)  \
  ROW(alpha_cutoff,                not_negative,      always)  \
  ROW(double_sided,                any,               always)  \
  ROW(unlit,                       any,               always)  \
  ROW(specular,                    fraction,          always)  \
  ROW(specular_color,              not_negative,      always)  \
  ROW(ior,                         refractive_index,  always)  \
  ROW(transmission,                fraction,          always)  \
  ROW(thickness,                   not_negative,      always)  \
  ROW(attenuation_color,           fraction,          always)  \
  ROW(attenuation_distance,        above_zero,        always)  \
  ROW(clearcoat,                   fraction,          always)  \
  ROW(clearcoat_roughness,         fraction,          always)  \
  ROW(normal_scale,                any,               always)  \
  ROW(clearcoat_normal_scale,      any,               always)  \
  ROW(occlusion_strength,          fraction,          never)   \
  ROW(sheen_color,                 fraction,          if_set)  \
  ROW(sheen_roughness,             fraction,          if_set)  \
  ROW(iridescence,                 fraction,          if_set)  \
  ROW(iridescence_ior,             at_least_one,      if_set)  \
  ROW(iridescence_thickness_min,   not_negative,      if_set)  \
  ROW(iridescence_thickness_max,   not_negative,      if_set)  \
  ROW(anisotropy,                  fraction,          if_set)  \
  ROW(anisotropy_rotation,         any,               if_set)  \
  ROW(diffuse_transmission,        fraction,          if_set)  \
  ROW(diffuse_transmission_color,  fraction,          if_set)  \
  ROW(dispersion,                  not_negative,      if_set)

/// ROW(member of Material, its place in optics/material.h, what its texels are, when it is in a film's fingerprint)
#define MATERIAL_MAPS(ROW)                                                                 \
  ROW(base_color_map,                  MAP_BASE_COLOR,                  colors,   always)  \
  ROW(metallic_roughness_map,          MAP_METALLIC_ROUGHNESS,          numbers,  always)  \
  ROW(normal_map,                      MAP_NORMAL,                      normals,  always)  \
  ROW(occlusion_map,                   MAP_OCCLUSION,                   numbers,  always)  \
  ROW(emission_map,                    MAP_EMISSION,                    colors,   always)  \
  ROW(specular_map,                    MAP_SPECULAR,                    numbers,  always)  \
  ROW(specular_color_map,              MAP_SPECULAR_COLOR,              colors,   always)  \
  ROW(transmission_map,                MAP_TRANSMISSION,                numbers,  always)  \
  ROW(thickness_map,                   MAP_THICKNESS,                   numbers,  always)  \
  ROW(clearcoat_map,                   MAP_CLEARCOAT,                   numbers,  always)  \
  ROW(clearcoat_roughness_map,         MAP_CLEARCOAT_ROUGHNESS,         numbers,  always)  \
  ROW(clearcoat_normal_map,            MAP_CLEARCOAT_NORMAL,            normals,  always)  \
  ROW(sheen_color_map,                 MAP_SHEEN_COLOR,                 colors,   if_set)  \
  ROW(sheen_roughness_map,             MAP_SHEEN_ROUGHNESS,             numbers,  if_set)  \
  ROW(iridescence_map,                 MAP_IRIDESCENCE,                 numbers,  if_set)  \
  ROW(iridescence_thickness_map,       MAP_IRIDESCENCE_THICKNESS,       numbers,  if_set)  \
  ROW(anisotropy_map,                  MAP_ANISOTROPY,                  numbers,  if_set)  \
  ROW(diffuse_transmission_map,        MAP_DIFFUSE_TRANSMISSION,        numbers,  if_set)  \
  ROW(diffuse_transmission_color_map,  MAP_DIFFUSE_TRANSMISSION_COLOR,  colors,   if_set)
// clang-format on

namespace rushlight {

/// What a number, or each channel of a colour, may be.
struct ValueRange {
  enum class Zero { as_bounds_say, refused, allowed };

  double low;
  double high;
  Zero zero = Zero::as_bounds_say;
};

namespace value_ranges {
inline constexpr ValueRange any{-max_magnitude, max_magnitude};
inline constexpr ValueRange not_negative{0, max_magnitude};
inline constexpr ValueRange fraction{0, 1};
inline constexpr ValueRange at_least_one{1, 1e6};
inline constexpr ValueRange above_zero{0, std::numeric_limits<double>::infinity(), ValueRange::Zero::refused};
/// glTF gives 0 a meaning: full reflection.
inline constexpr ValueRange refractive_index{1, 1e6, ValueRange::Zero::allowed};
}  // namespace value_ranges

enum class Fingerprinted {
  always,  ///< As in release 0.1, whose films must still match. No row may join these, or move among them.
  if_set,  ///< Only where it differs from its default. This is for every new row.
  never,   ///< The path tracer does not read it.
};

struct MaterialParameter {
  const char* name;
  std::variant<float Material::*, Color Material::*, bool Material::*, AlphaMode Material::*> member;
  ValueRange range;
  Fingerprinted fingerprinted;
};

struct MapSlot {
  enum class Texels { colors, numbers, normals };

  const char* name;
  TextureMap Material::*map;
  bool srgb;
  bool holds_normals;
  Fingerprinted fingerprinted;
};

#define ROW(name, range, when) MaterialParameter{#name, &Material::name, value_ranges::range, Fingerprinted::when},
inline constexpr std::array material_parameters{MATERIAL_PARAMETERS(ROW)};
#undef ROW

/// By optics::MAP_BASE_COLOR and the rest.
inline constexpr std::array<MapSlot, optics::MAP_COUNT> material_maps = [] {
  using enum MapSlot::Texels;
  std::array<MapSlot, optics::MAP_COUNT> slots{};
#define ROW(name, place, texels, when) \
  slots[optics::place] = {#name, &Material::name, texels == colors, texels == normals, Fingerprinted::when};
  MATERIAL_MAPS(ROW)
#undef ROW
  return slots;
}();

/// The material as renderers read it.
optics::MaterialFactors to_factors(const Material& material);

}  // namespace rushlight
