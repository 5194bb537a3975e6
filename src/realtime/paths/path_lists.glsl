// Any pass may list paths for follow_rough_paths.comp or follow_seen_paths.comp, and a later one reads what they found.
#ifndef RUSHLIGHT_REALTIME_PATHS_PATH_LISTS_GLSL
#define RUSHLIGHT_REALTIME_PATHS_PATH_LISTS_GLSL

#include "gpu/work_list.glsl"
#include "gpu_scene/packing.h"
#include "realtime/packed_light.glsl"
#include "realtime/paths/paths.h"
#include "realtime/surfaces/surface.glsl"

// A path's flags, above its generation (see cells.glsl).
const uint PATH_SEES_BACKDROP = 4u;  // Only glass lies between it and the eye.
const uint PATH_LEAVES_SKY = 8u;     // If it escapes unbent, its reader adds the sky.
const uint PATH_COUNTS_GLOW = 16u;   // No shadow ray has sought the emitters and lamps that its next ray may meet.
const uint PATH_TURNS = 32u;         // At its first surface, wherever that is.
// Two bits: 0, or one more than the channel whose wavelength it has.
const uint PATH_CHANNEL = 64u;

// The camera's mask holds through glass, and not in mirrors.
uint unseen_by_path(uint flags, uint unseen_by_camera) {
  return (flags & PATH_SEES_BACKDROP) != 0u ? unseen_by_camera : 0u;
}

// How fast a path widens, in metres for each metre. For a glossy lobe it is twice alpha.
const float DIFFUSE_SPREAD = 0.7;

struct PathStart {
  vec3 origin;
  vec3 direction;
  float spread;
  uint flags;
  uint volume;  // The material that it is within, or ABSENT.
  uint place;   // Of its end.
  uint seed;
};

void start_path(WorkListOut starts, PathStart start) {
  uint first = 1u + 2u * reserve(starts, 1u, 64u);
  QuadsOut(starts).at[first] = uvec4(floatBitsToUint(start.origin), pack_direction(start.direction));
  QuadsOut(starts).at[first + 1u] =
      uvec4(packHalf2x16(vec2(start.spread, 0.0)) | start.flags << 16u, start.volume, start.place, start.seed);
}

PathStart read_path_start(WorkListIn starts, uint index) {
  uvec4 ray = QuadsIn(starts).at[1u + 2u * index], rest = QuadsIn(starts).at[2u + 2u * index];
  return PathStart(uintBitsToFloat(ray.xyz), unpack_direction(ray.w), unpackHalf2x16(rest.x).x, rest.x >> 16u, rest.y,
                   rest.z, rest.w);
}

struct PathEnd {
  vec3 light;  // If it has escaped, what to multiply the sky by.
  // What the first surface emits, if it is in the light tree, with its inverse luminance as in EmitterNode. If that is
  // 0, what it reflects of a light that has a reflective shadow map. Neither is in `light`. For a path
  // that has escaped, the light of the fog on its way.
  vec3 glow;
  float inverse_luminance;
  vec3 remainder;      // It found no cell to end in. This is what to multiply the reader's own ambient light by.
  float transparency;  // The share that found a clear backdrop.
  bool has_escaped;    // Only with PATH_LEAVES_SKY.
  bool met_motion;     // Its first surface has just moved.
  bool is_finished;    // If not, a ray ran out of steps, and the path counts for nothing.
};

const PathEnd NO_PATH_END = PathEnd(vec3(0.0), vec3(0.0), 0.0, vec3(0.0), 0.0, false, false, true);
const float MOST_REMAINDER = 2.0;

// For a reader that has no ambient light yet. The rest of the way is taken to go on as it began.
vec3 extrapolated_light(PathEnd end) {
  const float most_remainder = 0.6;
  return end.light / (1.0 - min(end.remainder, most_remainder));
}

void write_path_end(QuadsOut ends, uint place, PathEnd end) {
  uvec3 remainder = uvec3(63.0 * sqrt(min(finite_light(end.remainder) / MOST_REMAINDER, 1.0)) + 0.5);
  uint first = remainder.r | remainder.g << 6u | remainder.b << 12u | uint(end.has_escaped) << 18u |
               uint(end.is_finished) << 19u;
  uint second = (floatBitsToUint(end.inverse_luminance) + (1u << 18u)) >> 19u |
                uint(saturate(end.transparency) * 127.0 + 0.5) << 12u | uint(end.met_motion) << 19u;
  ends.at[place] = uvec4(pack_light(finite_light(end.light), first), pack_light(finite_light(end.glow), second));
}

PathEnd read_path_end(QuadsIn ends, uint place) {
  uvec4 words = ends.at[place];
  uint first = spare_bits(words.xy), second = spare_bits(words.zw);
  vec3 root = vec3(uvec3(first) >> uvec3(0u, 6u, 12u) & 63u) / 63.0;
  return PathEnd(unpack_light(words.xy), unpack_light(words.zw), uintBitsToFloat((second & 0xfffu) << 19u),
                 MOST_REMAINDER * root * root, float(second >> 12u & 127u) / 127.0, (first >> 18u & 1u) != 0u,
                 second >> 19u != 0u, first >> 19u != 0u);
}

#endif
