#version 460
// Takes each path one vertex on, as trace/integrators/path.cpp does: it takes in what lies along its ray and at its
// hit, queues shadow rays, and scatters.
#define MORE_BUFFERS                  \
  QuadsIn paths;                      \
  QuadsIn hits;                       \
  QuadsIn command;                    \
  BillboardEventsIn billboard_events; \
  PairsIn guide_nodes;                \
  GuideCellsIn guide_cells;           \
  GuideWords guide_words;             \
  RayStream next_stream;              \
  QuadsOut next_paths;                \
  RayStream shadow_stream;            \
  QuadsOut shadows;                   \
  VectorsOut sums;                    \
  GuideRecordsOut records;            \
  WordsOut faults
#define MORE_CONSTANTS \
  GuideSetup guide;    \
  uint size;           \
  uint shadow_size;    \
  uint vertex;         \
  uint last_vertex
#include "gpu_trace/path/guide_buffers.glsl"
// After the types of the guide.
#include "gpu_trace/faults.glsl"
#include "gpu_trace/integrators/fog_light.glsl"
#include "gpu_trace/path/guidance.glsl"

layout(local_size_x = PATHS_IN_GROUP) in;

Path path;
vec4 found_light = vec4(0.0);  // At this vertex, with no shadow ray. Its alpha is what shows through the picture.
uint shadow_count = 0u;
float survival;  // Of the roulette for its new ray.

// The scattering events that the path may yet have.
int events_left() {
  return setup.bounces + 1 - int(vertex);
}

void scale(vec3 factor) {
  path.near *= factor;
  path.far *= factor;
}

vec3 throughput() {
  return max(path.near, path.far);
}

void add_found_light() {
  if (found_light != vec4(0.0)) sums.at[path_sum(path, 0u)] += found_light;
  found_light = vec4(0.0);
}

UnshadowedLight carried_light(LightRay ray, vec3 far) {
  return scaled_light(ray.light, ray.is_far ? far : path.near);
}

void queue(LightRay ray, UnshadowedLight light, uint sum) {
  if (light.dimmed == vec3(0.0)) return;
  if (ray.casts_shadows) {
    write_shadow_ray(shadows, shadow_size, append(shadow_stream), ray.ray, light, sum);
    ++shadow_count;
  } else {
    found_light.rgb += light.dimmed;
  }
}

// Adds the fog's own light. Returns false to go on to the end of the ray. Otherwise the path has scattered in the fog,
// or has ended and carries nothing.
bool cross_fog(RayEmission emission) {
  FogLine line = fog_along(Ray(path.ray.origin, path.ray.direction, emission.t, path.ray.start, ABSENT, 0u));
  if (!(line.depth > 0.0)) return false;
  float stopped = -expm1(-line.depth);
  float left = exp(-line.depth);
  bool dims_far = path.state.history.sharp;
  FogSample points = sample_fog(line, path.numbers);
  for (uint number = 0u; number < fog_ray_count() && events_left() > 0; ++number) {
    LightRay ray = fog_light_ray(line, points, number, path.numbers);
    queue(ray, carried_light(ray, dims_far ? path.far : vec3(0.0)), path_sum(path, shadow_count));
  }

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
  path.state.history = history_after_fog(path.state.history);
  survival = unguided_survival(throughput(), pixel_light_of(path));
  return true;
}

void add_direct_light(Surface surface, LobeProbabilities lobes, VertexGuide here) {
  float u = here.guidance.pixel_light > 0.0 ? draw_line(path.numbers) : 0.0;
  for (uint number = 0u; number < sampled_ray_count() + setup.lights.listed_count; ++number) {
    LightRay ray = surface_light_ray(surface, lobes, path.state.history, number, path.numbers, here);
    UnshadowedLight light = carried_light(ray, path.far);
    uint kind = !ray.is_far ? GUIDE_LIGHTS : number < sampled_ray_count() ? GUIDE_SKY : GUIDE_SUNS;
    float offered = offered_light(light);
    if (here.trains) {
      vec3 sum = records.at[last_record(path)].offered;
      records.at[last_record(path)].offered = sum + offered * vec3(equal(uvec3(kind), uvec3(0u, 1u, 2u)));
      if (kind == GUIDE_SKY) records.at[last_record(path)].sky = here.sky_record;
    }
    float kept = ray.casts_shadows ? shadow_survival(here.guidance, kind, offered) : 1.0;
    if (u < kept)
      queue(ray, scaled_light(light, vec3(1.0 / kept)),
            here.trains ? record_sum(path, number) : path_sum(path, shadow_count));
  }
}

bool scatter_from(Surface surface) {
  if (disperses(surface) && !path.state.history.is_dispersed) {
    path.state.history.is_dispersed = true;
    scale(wavelength_weight(path.state.wavelength));
  }
  LobeProbabilities lobes = prepare_to_scatter(path.state, surface);
  if (!lobes.scatters) return false;
  vec2 u = draw_square(path.numbers);
  VertexGuide here = VertexGuide(guide_words, no_guidance(), false, no_guide_ray());
  if (takes_guidance(surface.bsdf, lobes)) {
    float weight = guide_weight(surface.bsdf, throughput());
    here.guidance = consult_guide(path, surface, weight);
    here.trains = trains();
    if (trains()) {
      add_found_light();
      ++path.guide_state;
      records.at[last_record(path)] = new_guide_record(surface.position, surface.bsdf.normal, weight);
    }
  }
  add_direct_light(surface, lobes, here);
  if (here.trains && path.guide_state == GUIDE_PATH_RECORDS) return false;

  Bounce bounce =
      sample_bounce(surface.bsdf, lobes, surface.geometric_normal, guide_words, here.guidance, here.trains, u);
  if (here.trains) records.at[last_record(path)].bounce = bounce.record;
  scale(bounce.ray.weight);
  scatter(path.state, surface, bounce.lobe, bounce.ray.pdf);
  path.ray = ray_towards(surface, bounce.ray.direction);
  survival = bounce_survival(here.guidance, bounce.advantage, throughput(), pixel_light_of(path));
  return true;
}

// Returns whether the path has a new ray.
bool shade(Hit hit) {
  BillboardEvent billboard = BillboardEvent(vec3(0.0), 0.0, 1.0, vec3(0.0), -1.0, 0u);
  if (HAS(BILLBOARDS) && setup.billboards.leaf_count > 0u && path.state.history.only_transmitted) {
    billboard = billboard_events.at[THREAD_INDEX];
    found_light += vec4(path.near * billboard.glow, billboard.transparency);
    scale(vec3(billboard.weight));
  }
  Surface surface;
  bool has_surface = billboard.t >= 0.0 || hit.instance != ABSENT;
  if (billboard.t >= 0.0) {
    surface = billboard_surface(path.ray, billboard.t, billboard.color, draw_square(path.numbers));
    path.ray.reach = surface.t;
  } else if (has_surface) {
    surface = surface_at(path.ray, hit);
    path.ray.reach = surface.t;
  } else {
    path.state.sky_guide = sky_guide_of(path);
  }
  path.guide_cell = NO_CELL;
  RayEmission emission = emission_along(path.state, path.ray, has_surface);
  if (billboard.is_additive == 0u) found_light.rgb += path.near * emission.lamps;
  if (billboard.is_additive == 0u && !air_is_clear() && !is_in_volume(path.state) && cross_fog(emission)) return true;
  if (emission.ends) {
    found_light += vec4(path.far * emission.end.rgb, 1.0 - emission.end.a);
    return false;
  }
  scale(volume_transmittance(path.state, surface, path.ray));
  found_light.rgb += path.near * surface_emission(path.state, path.ray, surface);
  return events_left() > 0 && scatter_from(surface);
}

bool survives_roulette() {
  if (!(max_component(throughput()) > 0.0)) return false;
  // A mirror may show a lamp, however dim it is.
  if (survival >= 1.0 || vertex == 0u || path.state.history.sharp || trains()) return true;
  scale(vec3(1.0 / survival));
  return draw_line(path.numbers) < survival;
}

void main() {
  if (THREAD_INDEX >= command.at[0].w) return;
  path = read_path(paths, size, THREAD_INDEX);
  start_vertex(path.numbers, vertex);
  bool goes_on = shade(unpack_hit(hits.at[THREAD_INDEX])) && vertex < last_vertex && survives_roulette();
  add_found_light();
  if (goes_on) write_path(next_paths, size, append(next_stream), path);
  check_loops(faults);
}
