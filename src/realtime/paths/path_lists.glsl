// Any pass may list paths for follow_paths.comp, and a later one reads what they found.
#ifndef RUSHLIGHT_REALTIME_PATHS_PATH_LISTS_GLSL
#define RUSHLIGHT_REALTIME_PATHS_PATH_LISTS_GLSL

#include "gpu/work_list.glsl"
#include "gpu_scene/packing.h"
#include "realtime/packed_light.glsl"
#include "realtime/paths/paths.h"

// A path's flags, above its generation (see cells.glsl).
const uint PATH_IS_SEEN = 4u;         // In a mirror or through glass: what it meets must be sharp.
const uint PATH_SEES_BACKDROP = 8u;   // Only glass lies between it and the eye.
const uint PATH_LEAVES_SKY = 16u;     // If it escapes unbent, its reader adds the sky.
const uint PATH_SKIPS_MAPPED = 32u;   // Reflective shadow maps have given the light of their lamps at its first surface.
const uint PATH_SKIPS_CACHE = 64u;    // At its first surface.
const uint PATH_COUNTS_GLOW = 128u;  // No shadow ray has sought the emitters and lamps that its next ray may meet.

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
  vec3 light;               // If it has escaped, what to multiply the sky by.
  vec3 glow;                // What the first surface emits, if it is in the light tree. It is not in `light`.
  float inverse_luminance;  // Of that, as in EmitterNode.
  float transparency;       // The share that found a clear backdrop.
  bool has_escaped;         // Only with PATH_LEAVES_SKY.
  bool met_motion;          // Its first surface has just moved.
  bool is_finished;         // If not, a ray ran out of steps, and the path counts for nothing.
};

void write_path_end(QuadsOut ends, uint place, PathEnd end) {
  uint bits = uint(saturate(end.transparency) * 255.0 + 0.5) | uint(end.has_escaped) << 8u |
              uint(end.met_motion) << 9u | uint(end.is_finished) << 10u;
  ends.at[place] = uvec4(pack_light(end.light, bits), pack_light(end.glow, to_spare_bits(end.inverse_luminance)));
}

PathEnd read_path_end(QuadsIn ends, uint place) {
  uvec4 words = ends.at[place];
  uint bits = spare_bits(words.xy);
  return PathEnd(unpack_light(words.xy), unpack_light(words.zw), from_spare_bits(spare_bits(words.zw)),
                 float(bits & 255u) / 255.0, (bits & 256u) != 0u, (bits & 512u) != 0u, (bits & 1024u) != 0u);
}

#endif
