#ifndef RUSHLIGHT_GPU_SCENE_LIGHTS_LIGHTS_GLSL
#define RUSHLIGHT_GPU_SCENE_LIGHTS_LIGHTS_GLSL

#include "gpu/pass.glsl"
#include "optics/lights.h"
#include "optics/patterns.h"
#include "gpu_scene/lights/records.h"
#include "gpu_scene/packing.h"

BUFFER(Lamps, Lamp, 16);
BUFFER(PlacedLamps, PlacedLamp, 16);

layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer Suns {
  uint count;
  Sun at[];
};

struct Lights {
  LampsIn lamps;
  PlacedLampsIn placed;
  Suns suns;
  WordsIn patterns;
};

vec3 read_pattern(Lights lights, uint pattern, vec2 uv) {
  vec2 place = clamp(uv * float(PATTERN_SIDE) - 0.5, 0.0, float(PATTERN_SIDE) - 1.001);
  vec3 sum = vec3(0.0);
  [[unroll]] for (int i = 0; i < 4; ++i) {
    ivec2 texel = ivec2(place) + ivec2(i & 1, i >> 1);
    vec2 weight = 1.0 - abs(vec2(texel) - place);
    sum += weight.x * weight.y *
           unpack_pattern_texel(lights.patterns.at[pattern + uint(texel.y * PATTERN_SIDE + texel.x)]);
  }
  return sum;
}

// What a lamp's cone, cookie and profile leave of its strength in a direction.
vec3 beam_shape(Lights lights, uint slot, uint kind, vec3 away) {
  if (kind != LAMP_SPOT) return vec3(1.0);
  vec3 direction = lights.lamps.at[slot].direction;
  float cone = cone_falloff(dot(away, direction), lights.lamps.at[slot].cos_outer, lights.lamps.at[slot].cone_scale);
  uint pattern = lights.lamps.at[slot].pattern;
  if (cone == 0.0 || pattern == ABSENT) return vec3(cone);
  vec2 uv =
      pattern_uv(away, direction, unpack_direction(lights.lamps.at[slot].up), lights.lamps.at[slot].pattern_scale);
  return cone * read_pattern(lights, pattern, uv);
}

// The candela of any lamp in a direction, for each unit of its strength, as if it were a point.
vec3 intensity_share(Lights lights, uint slot, uint kind, vec3 away) {
  if (kind == LAMP_SPHERE) return vec3(PI * square(lights.lamps.at[slot].radius));
  if (kind != LAMP_RECTANGLE) return beam_shape(lights, slot, kind, away);
  vec2 half_size = lights.lamps.at[slot].half_size;
  return vec3(4.0 * half_size.x * half_size.y * max(dot(away, lights.lamps.at[slot].direction), 0.0));
}

#endif
