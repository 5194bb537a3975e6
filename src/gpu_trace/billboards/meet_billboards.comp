#version 460
// Finds what billboards do to each path that has passed nothing but glass.
#define MORE_BUFFERS         \
  QuadsIn paths;             \
  QuadsIn hits;              \
  QuadsIn command;           \
  BillboardEventsOut events; \
  WordsOut faults
#define MORE_CONSTANTS \
  uint size;           \
  uint vertex
#include "gpu_trace/billboards/meet.glsl"
#include "gpu_trace/faults.glsl"
#include "gpu_trace/integrators/direct_light.glsl"
#include "gpu_trace/path/queues.glsl"

layout(local_size_x = PATHS_IN_GROUP) in;

void main() {
  if (THREAD_INDEX >= command.at[0].w) return;
  Path path = read_path(paths, size, THREAD_INDEX);
  if (!path.state.history.only_transmitted) return;
  Hit hit = unpack_hit(hits.at[THREAD_INDEX]);
  Ray ray = path.ray;
  if (hit.instance != ABSENT)
    ray.reach = dot(hit_point(ray, hit).position - ray.origin, ray.direction) / dot(ray.direction, ray.direction);
  RayEmission emission = emission_along(path.state, ray, hit.instance != ABSENT);
  ray.reach = emission.t;
  uint seed = billboard_seed(path.numbers, vertex);
  MetBillboards met = meet_billboards_before(ray, hit.instance, seed);

  // An additive one both scatters light and lets the ray by. The path takes either way by chance.
  float chance = met.added_total / (1.0 + met.added_total);
  BillboardEvent event = BillboardEvent(met.glow, 0.0, 1.0 + met.added_total, met.color, met.t, 0u);
  if (billboard_chance(seed, ABSENT) < chance) {
    float transparency = met.t < 0.0 && emission.ends ? (1.0 - emission.end.a) * fog_transmittance(ray) : 0.0;
    float brightest = max_component(met.added_color);
    event =
        BillboardEvent(met.glow, transparency, event.weight * brightest, met.added_color / brightest, met.added_t, 1u);
  }
  events.at[THREAD_INDEX] = event;
  check_loops(faults);
}
