#include "trace/lights/lights.hpp"

#include <algorithm>
#include <functional>

namespace rushlight::trace {
namespace {

LightBounds bounds_of(const Emitter& light) {
  LightBounds bounds{.intensity = brightness(light.strength),
                     .axis = light.direction,
                     .range = 1 / std::sqrt(light.inverse_range_squared)};
  dvec3 reach(0);
  if (light.kind == optics::LIGHT_SPHERE) {
    reach = dvec3(light.radius);
    bounds.intensity *= facing_area(light);
  } else if (light.kind == optics::LIGHT_RECTANGLE) {
    reach = glm::abs(half_width_of(light)) + glm::abs(half_height_of(light));
    bounds.intensity *= facing_area(light);
    bounds.cos_spread = 1;
  } else if (light.cos_outer >= 0) {
    bounds.cos_spread = 1;
    bounds.cos_beam = light.cos_outer;
  }
  bounds.box = {light.position - reach, light.position + reach};
  return bounds;
}

}  // namespace

bool Lights::update(const SceneData& scene, const Projection& camera, const SettingValues& settings, Points points,
                    const TriangleNumbering& numbering, const Environment& environment) {
  bool changed = glowing_.update(scene, settings.emission_scale);
  changed |= std::exchange(scale_, settings.light_scale) != settings.light_scale;
  changed |= std::exchange(clear_sky_, environment.clear_sky) != environment.clear_sky;
  cursor_.for_each_change(scene, camera, [&](std::uint32_t, const WorldLight*) { changed = true; });
  if (!changed) return false;

  listed_.clear();
  sampled_.clear();
  first_of_object_.clear();
  scene.lights.for_each([&](LightId, const LightRecord& record) {
    const Emitter light = make_emitter(environment.through_air(placed_for(camera, record.world)), scale_);
    if (!(bounds_of(light).intensity > 0)) return;
    const bool listed = light.kind == optics::LIGHT_SUN || (light.is_punctual() && points == Points::listed);
    (listed ? listed_ : sampled_).push_back(light);
  });
  lamp_count_ =
      std::stable_partition(sampled_.begin(), sampled_.end(), std::mem_fn(&Emitter::is_lamp)) - sampled_.begin();

  std::vector<LightBounds> bounds;
  for (const Emitter& light : sampled_) bounds.push_back(bounds_of(light));
  lamp_tree_ = LightTree(std::span(bounds).first(lamp_count_));
  for (const std::uint32_t object : glowing_.objects()) {
    const GlowingParts parts = glowing_parts(scene, object, settings.emission_scale, numbering);
    first_of_object_[object] = static_cast<std::uint32_t>(sampled_.size());
    for (std::uint32_t part = 0; part < parts.bounds.size(); ++part)
      sampled_.push_back(make_emitter(parts.is_ellipsoid ? LIGHT_ELLIPSOID : LIGHT_TRIANGLE, {object, part}));
    bounds.insert(bounds.end(), parts.bounds.begin(), parts.bounds.end());
  }
  tree_ = LightTree(bounds);
  return true;
}

}  // namespace rushlight::trace
