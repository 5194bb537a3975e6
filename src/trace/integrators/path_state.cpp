#include "trace/integrators/path_state.hpp"

#include <algorithm>

namespace rushlight::trace {
namespace {

/// Takes a volume off the stack. If the ray never entered one of that material, the boundary has several materials.
void leave(PathState& state, const PreparedMaterial* volume) {
  if (state.volume_count == 0) return;
  const auto inside = std::span(state.volumes).first(state.volume_count--);
  const auto found = std::ranges::find(inside, volume);
  if (found != inside.end()) std::copy(found + 1, inside.end(), found);
}

float innermost_index(const PathState& state) {
  return state.volume_count > 0 ? state.volumes[state.volume_count - 1]->source->ior : 1;
}

}  // namespace

float PathState::eta_at_boundary(const Surface& surface) const {
  if (surface.front) return surface.material->source->ior / innermost_index(*this);
  PathState beyond = *this;
  leave(beyond, surface.material);
  return innermost_index(beyond) / (volume_count > 0 ? innermost_index(*this) : surface.material->source->ior);
}

vec3 PathState::transmittance(const Surface& surface, float metres) const {
  const PreparedMaterial* volume = volume_count > 0 ? volumes[volume_count - 1]
                                   : surface.front  ? nullptr
                                                    : surface.material;
  return volume && volume->absorption != vec3(0) ? glm::exp(volume->absorption * -std::max(metres, 0.0f)) : vec3(1);
}

void PathState::scatter(const Surface& surface, const Bsdf& bsdf, Lobe lobe, const Bsdf::Sample& sample,
                        float probability) {
  const bool smooth = bsdf.is_smooth(lobe);
  from_camera = false;
  sharp = sharp && smooth;
  diffused = diffused || lobe == Lobe::diffuse;
  receiver = receiver_at(surface);
  density = sample.density * probability;
  through_glass = lobe == Lobe::transmission;
  has_punctual_light = !smooth || (through_glass && has_punctual_light);
  if (!through_glass) has_area_light = lobe == Lobe::diffuse && density > 0;

  if (!through_glass || !surface.material->bounds_volume) return;
  if (!surface.front) return leave(*this, surface.material);
  if (volume_count == volumes.size()) leave(*this, volumes[0]);
  volumes[volume_count++] = surface.material;
}

}  // namespace rushlight::trace
