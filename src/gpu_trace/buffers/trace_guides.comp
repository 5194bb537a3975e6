#version 460
// The denoiser's guides, as trace/film/guides.cpp draws them. It adds a range of their samples.
#define TRACES_RAYS
#define MORE_BUFFERS   \
  FloatsOut albedos;   \
  FloatsOut normals;   \
  FloatsOut depths;    \
  FloatsOut emissions; \
  WordsOut faults
#define MORE_CONSTANTS \
  uint samples;        \
  uint first;          \
  uint end
#include "gpu_trace/billboards/meet.glsl"
#include "gpu_trace/camera.glsl"
#include "gpu_trace/integrators/direct_light.glsl"
#include "gpu_trace/world/visibility.glsl"
#include "optics/color.h"
#include "optics/guides.h"

layout(local_size_x = 8, local_size_y = 8) in;

vec3 albedo = vec3(0.0), normal = vec3(0.0);
float depth = 0.0, emission = 0.0;

// Adds `share` of what a camera ray shows. Blended surfaces count by their alpha.
void add_guide(Ray ray, float share, Sampler numbers) {
  PathState state = state_at_camera();
  vec3 tint = vec3(1.0);
  float depth_before = setup.camera.first_depth;
  RayHit passed = NO_HIT;
  for (uint count = 1u; share > 0.0; ++count) {
    Layer layer = next_layer(ray, state.history.from_camera, passed);
    bool has_surface = layer.hit.instance != ABSENT;
    Ray part =
        Ray(ray.origin, ray.direction, has_surface ? layer.found.t : ray.reach, max(ray.start, passed.t), ABSENT, 0u);
    if (has_billboards && state.history.only_transmitted) {
      MetBillboards met = meet_billboards_before(part, layer.hit.instance, billboard_seed(numbers, 0u));
      emission += luminance(tint * met.glow) * share;
      if (met.t >= 0.0) {
        albedo += tint * met.color * share;
        normal -= normalize(ray.direction) * share;
        depth += (depth_before + met.t) * share;
        return;
      }
    }
    RayEmission along = emission_along(state, part, has_surface);
    emission += luminance(tint * (along.lamps + along.end.rgb)) * share;
    if (!has_surface) return;
    Surface surface = surface_at(ray, layer.hit);
    bool is_last = count == MOST_GUIDE_SURFACES;
    LobeProbabilities lobes = prepare_to_scatter(state, surface);
    tint *= volume_transmittance(state, surface, part);
    emission += luminance(tint * surface.emission) * share * layer.alpha;
    uint lobe = is_last || layer.alpha < 1.0 ? LOBE_DIFFUSE : guide_lobe(surface.bsdf, lobes);
    LobeSample next = sample_lobe(surface.bsdf, lobe, vec2(0.0), surface.geometric_normal);
    if (lobe != LOBE_DIFFUSE && next.weight != vec3(0.0)) {
      tint *= next.weight;
      depth_before += surface.t;
      scatter(state, surface, lobe, next.pdf);
      ray = masked_ray(ray_towards(surface, next.direction), unseen_by_path(state.history));
      passed = NO_HIT;
      continue;
    }
    float stopped = is_last ? share : share * layer.alpha;
    albedo += tint * surface.bsdf.base.base_color * stopped;
    normal += surface.bsdf.normal * stopped;
    depth += (depth_before + surface.t) * stopped;
    share -= stopped;
    passed = layer.found;
  }
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (!is_in_picture(pixel)) return;
  uint seed = pixel_seed(setup.seed, pixel);
  uint place = place_of(pixel);
  if (first > 0u) {
    depth = depths.at[place];
    emission = emissions.at[place];
    [[unroll]] for (uint axis = 0u; axis < 3u; ++axis) {
      normal[axis] = normals.at[3u * place + axis];
      albedo[axis] = albedos.at[3u * place + axis];
    }
  }
  for (uint index = first; index < end; ++index)
    add_guide(sample_camera(pixel, first_square(seed, index), seed, index), 1.0 / float(samples),
              make_sampler(seed, index));
  depths.at[place] = depth;
  emissions.at[place] = emission;
  [[unroll]] for (uint axis = 0u; axis < 3u; ++axis) {
    normals.at[3u * place + axis] = normal[axis];
    albedos.at[3u * place + axis] = albedo[axis];
  }
  check_loops(faults);
}
