// The lists that a wave's passes hand on. Each holds its entries field by field, sixteen bytes at a time, so that
// neighbouring threads read neighbouring memory. An entry's place depends on timing, and nothing else may.
#ifndef RUSHLIGHT_GPU_TRACE_PATH_QUEUES_GLSL
#define RUSHLIGHT_GPU_TRACE_PATH_QUEUES_GLSL

#include "gpu_scene/rays/listed_reach.glsl"
#include "gpu_trace/integrators/path_state.glsl"
#include "optics/sampler.h"

// Of the passes that take a thread for each path.
const uint PATHS_IN_GROUP = 128u;

// A place for each thread that calls it. One counts for its whole subgroup.
uint append(RayStream stream) {
  uvec4 callers = subgroupBallot(true);
  uint first = 0u;
  if (subgroupElect()) first = atomicAdd(stream.count, subgroupBallotBitCount(callers));
  return subgroupBroadcastFirst(first) + subgroupBallotExclusiveBitCount(callers);
}

uvec4 quad_of(vec3 floats, uint word) {
  return uvec4(floatBitsToUint(floats), word);
}

vec3 floats_of(uvec4 quad) {
  return uintBitsToFloat(quad.xyz);
}

// See path_fields() and shadow_fields() in path.cpp.
const uint VOLUMES_FIELD = 4u;
const uint FAR_FIELD = HAS(GLASS) ? 5u : 4u;

struct Path {
  Ray ray;
  PathState state;
  Sampler numbers;
  uint number;  // In its wave.
  // Its throughputs. Fog dims the light of near sources all along its way, and the sun's and the sky's only on the way
  // to the eye.
  vec3 near;
  vec3 far;
  uint guide_cell;  // Where it last scattered, or NO_CELL.
  // The upper 16 bits of make_guidance()'s `pixel_light`. A training path has none, and counts its records here.
  uint guide_state;
};

const uint NO_CELL = 0xffffu;

Path path_from_camera(Ray ray, Sampler numbers, uint number) {
  return Path(ray, state_at_camera(), numbers, number, vec3(1.0), vec3(1.0), NO_CELL, 0u);
}

// `size` is the room in the list.
Ray read_path_ray(QuadsIn paths, uint size, uint index, bool from_camera) {
  uvec4 head = paths.at[index];
  return Ray(floats_of(head), floats_of(paths.at[size + index]), from_camera ? setup.camera.reach : ENDLESS,
             from_camera ? setup.camera.start : 0.0, head.w,
             HAS(MASKS) ? unseen_by_path(unpack_history(paths.at[2u * size + index].w, 0.0)) : 0u);
}

Path read_path(QuadsIn paths, uint size, uint index) {
  uvec4 carried = paths.at[2u * size + index];
  uvec4 words = paths.at[3u * size + index];
  Path path;
  path.state.history = unpack_history(carried.w, uintBitsToFloat(paths.at[size + index].w));
  path.state.receiver_normal = unpack_direction(words.z);
  path.state.sky_guide = vec2(0.0);
  path.state.volumes = HAS(GLASS) ? paths.at[VOLUMES_FIELD * size + index] : uvec4(ABSENT);
  path.ray = read_path_ray(paths, size, index, path.state.history.from_camera);
  path.numbers = Sampler(words.x, words.y, 0u);
  path.state.wavelength = WITH_RARE_LAYERS ? path_wavelength(path.numbers) : D_LINE;
  path.number = carried.w >> HISTORY_BITS;
  path.near = floats_of(carried);
  path.far = HAS(FOG) ? floats_of(paths.at[FAR_FIELD * size + index]) : path.near;
  path.guide_cell = words.w & NO_CELL;
  path.guide_state = words.w >> 16u;
  return path;
}

void write_path(QuadsOut paths, uint size, uint index, Path path) {
  paths.at[index] = quad_of(path.ray.origin, path.ray.leaving);
  paths.at[size + index] = quad_of(path.ray.direction, floatBitsToUint(path.state.history.pdf));
  paths.at[2u * size + index] = quad_of(path.near, path.number << HISTORY_BITS | pack_history(path.state.history));
  paths.at[3u * size + index] =
      uvec4(path.numbers.seed, path.numbers.reversed_index, pack_direction(path.state.receiver_normal),
            path.guide_state << 16u | path.guide_cell);
  if (HAS(GLASS)) paths.at[VOLUMES_FIELD * size + index] = path.state.volumes;
  if (HAS(FOG)) paths.at[FAR_FIELD * size + index] = quad_of(path.far, 0u);
}

const uint DECAL_BIT = 0x40000000u;

uvec4 pack_hit(Hit hit) {
  return uvec4(hit.instance | (hit.has_decal ? DECAL_BIT : 0u), hit.triangle_id, floatBitsToUint(hit.uv));
}

Hit unpack_hit(uvec4 words) {
  if (words.x == ABSENT) return MISS;
  return Hit(words.x & ~DECAL_BIT, words.y, uintBitsToFloat(words.zw), HAS(BLENDS) && (words.x & DECAL_BIT) != 0u);
}

// A shadow ray's light goes to a sum. Each sample has one for each of the rays that a vertex may send, so that no two
// threads add to the same one, and the order of additions is fixed.
void write_shadow_ray(QuadsOut shadows, uint size, uint index, Ray ray, UnshadowedLight light, uint sum) {
  shadows.at[index] = quad_of(ray.origin, ray.leaving);
  shadows.at[size + index] = quad_of(ray.direction, pack_reach(ray.reach, if_masked(ray.unseen_layers)));
  shadows.at[2u * size + index] = quad_of(light.open, sum);
  if (!HAS(DIMMED_SHADOWS)) return;
  shadows.at[3u * size + index] = quad_of(light.dimmed, 0u);
  shadows.at[4u * size + index] = quad_of(light.through_glass, 0u);
}

Ray read_shadow_ray(QuadsIn shadows, uint size, uint index) {
  uvec4 head = shadows.at[index];
  uvec4 way = shadows.at[size + index];
  return Ray(floats_of(head), floats_of(way), unpack_reach(way.w), 0.0, head.w, if_masked(unpack_unseen_layers(way.w)));
}

#endif
