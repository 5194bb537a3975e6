#version 460
// Takes each path one vertex on, as trace/integrators/path.cpp does: it takes in what lies along its ray and at its
// hit, queues shadow rays, and scatters.
#define MORE_BUFFERS       \
  QuadsIn paths;           \
  QuadsIn hits;            \
  QuadsIn command;         \
  RayStream next_stream;   \
  QuadsOut next_paths;     \
  RayStream shadow_stream; \
  QuadsOut shadows;        \
  VectorsOut sums;         \
  WordsOut faults
#define MORE_CONSTANTS \
  uint size;           \
  uint shadow_size;    \
  uint vertex;         \
  uint last_vertex
#include "gpu_trace/faults.glsl"
#include "gpu_trace/integrators/fog_light.glsl"
#include "gpu_trace/path/queues.glsl"

layout(local_size_x = PATHS_IN_GROUP) in;

Path path;
vec4 found_light = vec4(0.0);  // At this vertex, with no shadow ray. Its alpha is what shows through the picture.
uint shadow_count = 0u;

// The scattering events that the path may yet have.
int events_left() {
  return setup.bounces + 1 - int(vertex);
}

void scale(vec3 factor) {
  path.near *= factor;
  path.far *= factor;
}

void queue(LightRay ray, vec3 far) {
  UnshadowedLight light = scaled_light(ray.light, ray.is_far ? far : path.near);
  if (light.dimmed == vec3(0.0)) return;
  if (ray.casts_shadows) {
    write_shadow_ray(shadows, shadow_size, append(shadow_stream), ray.ray, light, shadow_count++ * size + path.number);
  } else {
    found_light.rgb += light.dimmed;
  }
}

// Adds the fog's own light. Returns false to go on to the end of the ray. Otherwise the path has scattered in the fog,
// or has ended and carries nothing.
bool cross_fog(RayEmission emission) {
  FogLine line = fog_along(Ray(path.ray.origin, path.ray.direction, emission.t, path.ray.start, ABSENT));
  if (!(line.depth > 0.0)) return false;
  float stopped = -expm1(-line.depth);
  float left = exp(-line.depth);
  bool dims_far = path.state.history.sharp;
  FogSample points = sample_fog(line, path.numbers);
  for (uint number = 0u; number < fog_ray_count() && events_left() > 0; ++number)
    queue(fog_light_ray(line, points, number, path.numbers), dims_far ? path.far : vec3(0.0));

  bool worth_scattering = events_left() > 1 && (dims_far || setup.lights.sampled_count > 0u);
  bool far_goes_on = dims_far || path.far != vec3(0.0);
  float probability = !worth_scattering ? 0.0
                      : emission.ends   ? 1.0
                                        : min(stopped, far_goes_on ? 1.0 - LEAST_PASSING_PROBABILITY : 1.0);
  if (emission.ends) {
    // Nothing lies beyond, so the path can both end there and scatter.
    found_light += vec4(path.far * emission.end.rgb, 1.0 - emission.end.a) * (dims_far ? left : 1.0);
  } else if (probability == 0.0 || draw_line(path.numbers) >= probability) {
    path.near *= left / (1.0 - probability);
    path.far *= (dims_far ? left : 1.0) / (1.0 - probability);
    return false;
  }

  float metres = sample_scattering(line, draw_line(path.numbers));
  path.ray = ray_to(point_at(line, metres), sample_fog_direction(line, metres, draw_square(path.numbers)), ENDLESS);
  vec4 scattering = fog_scattering(line, metres, path.ray.direction);
  scale(probability * scattering.a > 0.0 ? scattering.rgb * (stopped / (probability * scattering.a)) : vec3(0.0));
  if (!dims_far) path.far = vec3(0.0);
  path.state.history = history_after_fog();
  return true;
}

bool scatter_from(Surface surface) {
  LobeProbabilities lobes = prepare_to_scatter(path.state, surface);
  if (!lobes.scatters) return false;
  vec2 u = draw_square(path.numbers);
  for (uint number = 0u; number < sampled_ray_count() + setup.lights.listed_count; ++number)
    queue(surface_light_ray(surface, lobes, path.state.history, false, number, path.numbers), path.far);

  uint lobe = pick_lobe(lobes, u.x);
  float probability = 0.0;
  [[unroll]] for (uint each = 0u; each < LOBE_COUNT; ++each) probability += each == lobe ? lobes.of[each] : 0.0;
  LobeSample scattered = sample_lobe(surface.bsdf, lobe, u, surface.geometric_normal);
  scale(scattered.weight / probability);
  scatter(path.state, surface, lobe, scattered.pdf * probability);
  path.ray = ray_towards(surface, scattered.direction);
  return true;
}

// Returns whether the path has a new ray.
bool shade(Hit hit) {
  Surface surface;
  if (hit.instance != ABSENT) {
    surface = surface_at(path.ray, hit);
    path.ray.reach = surface.t;
  }
  RayEmission emission = emission_along(path.state, path.ray, hit.instance != ABSENT);
  found_light.rgb += path.near * emission.lamps;
  if (!air_is_clear() && !is_in_volume(path.state) && cross_fog(emission)) return true;
  if (emission.ends) {
    found_light += vec4(path.far * emission.end.rgb, 1.0 - emission.end.a);
    return false;
  }
  scale(volume_transmittance(path.state, surface, path.ray));
  found_light.rgb += path.near * surface_emission(path.state, path.ray, surface);
  return events_left() > 0 && scatter_from(surface);
}

bool survives_roulette() {
  float survival = max_component(max(path.near, path.far)) / ROULETTE_THROUGHPUT;
  if (!(survival > 0.0)) return false;
  // A mirror may show a lamp, however dim it is.
  if (survival >= 1.0 || vertex == 0u || path.state.history.sharp) return true;
  scale(vec3(1.0 / survival));
  return draw_line(path.numbers) < survival;
}

void main() {
  if (THREAD_INDEX >= command.at[0].w) return;
  path = read_path(paths, size, THREAD_INDEX);
  start_vertex(path.numbers, vertex);
  bool goes_on = shade(unpack_hit(hits.at[THREAD_INDEX])) && vertex < last_vertex && survives_roulette();
  if (found_light != vec4(0.0)) sums.at[path.number] += found_light;
  if (goes_on) write_path(next_paths, size, append(next_stream), path);
  check_loops(faults);
}
