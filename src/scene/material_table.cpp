#include "scene/material_table.hpp"

#include <algorithm>

namespace rushlight {
namespace {

static_assert(std::ranges::all_of(material_maps, [](const MapSlot& slot) { return slot.map != nullptr; }),
              "each map of optics/material.h needs a row");
static_assert(sizeof(optics::MaterialFactors) % sizeof(vec4) == 0, "fit `padding` to the members");

void copy_factor(float& to, float from) {
  to = from;
}

void copy_factor(vec3& to, Color from) {
  to = to_glm(from);
}

void copy_factor(vec4& to, Color from) {
  to = {to_glm(from), to.w};
}

/// A template, so that a row with no member of its name in the record is passed over.
void copy_namesakes(auto& factors, const Material& material) {
#define ROW(name, range, when) \
  if constexpr (requires { factors.name; }) copy_factor(factors.name, material.name);
  MATERIAL_PARAMETERS(ROW)
#undef ROW
}

/// Beer's law, solved for the coefficient.
vec3 absorption_of(const Material& material) {
  // A black channel, or a tiny distance, would make it infinite, and its product with a length of 0 NaN.
  constexpr float least_kept = 1e-30f, most_per_metre = 1e30f;
  const vec3 kept = glm::max(to_glm(material.attenuation_color), least_kept);
  return glm::min(-glm::log(kept) / material.attenuation_distance, most_per_metre);
}

std::uint32_t factor_flags(const Material& material) {
  using namespace optics;
  std::uint32_t flags = (material.unlit ? MATERIAL_UNLIT : 0) | (material.double_sided ? MATERIAL_DOUBLE_SIDED : 0) |
                        (material.alpha_mode == AlphaMode::blend ? MATERIAL_BLENDED : 0) |
                        (material.alpha_mode == AlphaMode::mask ? MATERIAL_MASKED : 0);
  for (std::uint32_t place = 0; place < MAP_COUNT; ++place) {
    if ((material.*material_maps[place].map).texture) flags |= 1u << place;
  }
  return flags;
}

}  // namespace

optics::MaterialFactors to_factors(const Material& material) {
  optics::MaterialFactors factors{};
  copy_namesakes(factors, material);
  factors.base_color.w = material.alpha;
  factors.absorption = absorption_of(material);
  factors.flags = factor_flags(material);
  return factors;
}

}  // namespace rushlight
