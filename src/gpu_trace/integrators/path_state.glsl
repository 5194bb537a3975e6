// What a ray needs to know of the path that led to it, as in trace/integrators/path_state.hpp.
#ifndef RUSHLIGHT_GPU_TRACE_INTEGRATORS_PATH_STATE_GLSL
#define RUSHLIGHT_GPU_TRACE_INTEGRATORS_PATH_STATE_GLSL

#include "gpu_trace/world/surface.glsl"

struct PathState {
  PathHistory history;
  vec3 receiver_normal;  // Where it last scattered, which is where its ray starts.
  uvec4 volumes;         // The materials of those that it is in, the innermost first, and then ABSENT.
  vec2 sky_guide;        // See Bounce.
  float wavelength;      // At which dispersive volumes bend it.
};

PathState state_at_camera() {
  return PathState(history_at_camera(), vec3(0.0), uvec4(ABSENT), vec2(0.0), D_LINE);
}

const uint HISTORY_BITS = 9u;

uint pack_history(PathHistory history) {
  return uint(history.from_camera) | uint(history.sharp) << 1u | uint(history.diffused) << 2u |
         uint(history.has_area_light) << 3u | uint(history.has_punctual_light) << 4u |
         uint(history.through_glass) << 5u | uint(history.sees_glow) << 6u | uint(history.is_dispersed) << 7u |
         uint(history.only_transmitted) << 8u;
}

PathHistory unpack_history(uint bits, float pdf) {
  return PathHistory((bits & 1u) != 0u, (bits & 2u) != 0u, (bits & 4u) != 0u, (bits & 8u) != 0u, (bits & 16u) != 0u,
                     (bits & 32u) != 0u, (bits & 64u) != 0u, (bits & 128u) != 0u, (bits & 256u) != 0u, pdf);
}

// The camera's mask holds through glass, and not in mirrors.
uint unseen_by_path(PathHistory history) {
  return history.only_transmitted ? if_masked(setup.camera.unseen_layers) : 0u;
}

bool is_in_volume(PathState state) {
  return HAS(GLASS) && state.volumes.x != ABSENT;
}

// If the ray never entered one of that material, the boundary has several materials, and it leaves the innermost.
uvec4 without_volume(uvec4 volumes, uint material) {
  if (volumes.w == material) return uvec4(volumes.xyz, ABSENT);
  if (volumes.z == material) return uvec4(volumes.xyw, ABSENT);
  return uvec4(volumes.y == material ? volumes.xzw : volumes.yzw, ABSENT);
}

float index_of_refraction(PathState state, uint material) {
  return material == ABSENT ? 1.0 : ior_at(world.materials.at[material].factors, state.wavelength);
}

bool disperses(Surface surface) {
  return surface.bounds_volume && is_dispersive(world.materials.at[surface.material].factors);
}

// Tells a surface's BSDF of the media on its two sides, and weighs its lobes. Call it once for each surface.
LobeProbabilities prepare_to_scatter(PathState state, inout Surface surface) {
  if (surface.is_unlit) return no_lobes();
  if (surface.bounds_volume) {
    float own = index_of_refraction(state, surface.material);
    float beyond = surface.front ? own : index_of_refraction(state, without_volume(state.volumes, surface.material).x);
    float here = surface.front || is_in_volume(state) ? index_of_refraction(state, state.volumes.x) : own;
    set_volume_boundary(surface.bsdf, beyond / here, world.materials.at[surface.material].factors.ior);
  }
  return lobe_probabilities(surface.bsdf);
}

// What is left of light along a ray that ends on `surface`.
vec3 volume_transmittance(PathState state, Surface surface, Ray ray) {
  bool absorbs = surface.bounds_volume || is_diffusing_volume(world.materials.at[surface.material].factors);
  uint volume = is_in_volume(state) ? state.volumes.x : absorbs && !surface.front ? surface.material : ABSENT;
  if (volume == ABSENT) return vec3(1.0);
  return exp(world.materials.at[volume].factors.absorption * ((ray.start - surface.t) * length(ray.direction)));
}

// Goes on from a surface by one of its lobes. `pdf` is that of the lobe and of the direction together.
void scatter(inout PathState state, Surface surface, uint lobe, float pdf) {
  note_scattering(state.history, surface.bsdf, lobe, pdf);
  state.receiver_normal = receiver_normal(surface.bsdf);
  if (!crosses_surface(lobe) || !surface.bounds_volume) return;
  state.volumes =
      surface.front ? uvec4(surface.material, state.volumes.xyz) : without_volume(state.volumes, surface.material);
}

#endif
