#include "trace/trail.hpp"

#include <algorithm>

namespace rushlight::trace {
namespace {

/// Takes a volume out of a trail. If the ray never entered one of that material, the boundary has several materials.
void leave(Trail& trail, const Finish* volume) {
  if (trail.volume_count == 0) return;
  const auto inside = std::span(trail.volumes).first(trail.volume_count--);
  const auto found = std::ranges::find(inside, volume);
  if (found != inside.end()) std::copy(found + 1, inside.end(), found);
}

float innermost_index(const Trail& trail) {
  return trail.volume_count > 0 ? trail.volumes[trail.volume_count - 1]->material->ior : 1;
}

}  // namespace

float Trail::eta_at_boundary(const Surface& surface) const {
  if (surface.front) return surface.finish->material->ior / innermost_index(*this);
  Trail beyond = *this;
  leave(beyond, surface.finish);
  return innermost_index(beyond) / (volume_count > 0 ? innermost_index(*this) : surface.finish->material->ior);
}

vec3 Trail::transmittance(const Surface& surface, float metres) const {
  const Finish* volume = volume_count > 0 ? volumes[volume_count - 1] : surface.front ? nullptr : surface.finish;
  return volume && volume->absorption != vec3(0) ? glm::exp(volume->absorption * -std::max(metres, 0.0f)) : vec3(1);
}

void Trail::follow(const Surface& surface, const Bsdf& bsdf, Lobe lobe, const Bsdf::Sample& sample, float chance) {
  const bool smooth = bsdf.is_smooth(lobe);
  from_camera = false;
  sharp = sharp && smooth;
  diffused = diffused || lobe == Lobe::diffuse;
  receiver = receiver_at(surface);
  density = sample.density * chance;
  through_glass = lobe == Lobe::transmission;
  has_punctual_light = !smooth || (through_glass && has_punctual_light);
  if (!through_glass) has_area_light = lobe == Lobe::diffuse && density > 0;

  if (!through_glass || !surface.finish->bounds_volume) return;
  if (!surface.front) return leave(*this, surface.finish);
  if (volume_count == volumes.size()) leave(*this, volumes[0]);
  volumes[volume_count++] = surface.finish;
}

}  // namespace rushlight::trace
