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
  return state.volume_count > 0 ? ior_at(state.volumes[state.volume_count - 1]->factors, state.wavelength) : 1;
}

/// The relative index of refraction across the boundary of a volume.
float eta_at(const PathState& state, const Surface& surface) {
  const float ior = ior_at(surface.material->factors, state.wavelength);
  if (surface.front) return ior / innermost_index(state);
  PathState beyond = state;
  leave(beyond, surface.material);
  return innermost_index(beyond) / (state.volume_count > 0 ? innermost_index(state) : ior);
}

/// Out of line, which keeps the code for matte surfaces short.
[[gnu::flatten, gnu::noinline]] LobeProbabilities weigh_lobes(const PathState& state, Surface& surface) {
  if (surface.material->bounds_volume)
    set_volume_boundary(surface.bsdf, eta_at(state, surface), surface.material->factors.ior);
  return lobe_probabilities(surface.bsdf);
}

}  // namespace

LobeProbabilities PathState::prepare_to_scatter(Surface& surface) const {
  if (surface.material->source->unlit) return optics::no_lobes();
  if (surface.bsdf.is_lambertian && !surface.material->bounds_volume) return lobe_probabilities(surface.bsdf);
  return weigh_lobes(*this, surface);
}

vec3 PathState::transmittance(const Surface& surface, float metres) const {
  const PreparedMaterial* volume = volume_count > 0 ? volumes[volume_count - 1]
                                   : surface.front  ? nullptr
                                                    : surface.material;
  return volume && volume->factors.absorption != vec3(0)
             ? glm::exp(volume->factors.absorption * -std::max(metres, 0.0f))
             : vec3(1);
}

void PathState::scatter(const Surface& surface, Lobe lobe, const LobeSample& sample) {
  note_scattering(*this, surface.bsdf, lobe, sample.pdf);
  receiver.position = surface.position;
  receiver.normal = receiver_normal(surface.bsdf);

  if (!optics::crosses_surface(lobe) || !surface.material->bounds_volume) return;
  if (!surface.front) return leave(*this, surface.material);
  if (volume_count == volumes.size()) leave(*this, volumes[0]);
  volumes[volume_count++] = surface.material;
}

}  // namespace rushlight::trace
