#ifndef RUSHLIGHT_GPU_SCENE_LIGHTS_LIGHTS_GLSL
#define RUSHLIGHT_GPU_SCENE_LIGHTS_LIGHTS_GLSL

#include "gpu/pass.glsl"
#include "gpu_scene/lights/records.h"
#include "gpu_scene/packing.h"
#include "optics/light_sampling.h"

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
vec3 spot_filter(Lights lights, uint slot, uint kind, vec3 away) {
  if (kind != LIGHT_SPOT) return vec3(1.0);
  float cone = cone_falloff(lights.lamps.at[slot].source, away);
  uint pattern = lights.lamps.at[slot].pattern;
  if (cone == 0.0 || pattern == ABSENT) return vec3(cone);
  return cone * read_pattern(lights, pattern, pattern_uv(lights.lamps.at[slot].source, away));
}

// The candela of any lamp in a direction, for each unit of its strength, as if it were a point.
vec3 intensity_share(Lights lights, uint slot, uint kind, vec3 away) {
  return has_area(kind) ? vec3(projected_area(lights.lamps.at[slot].source, away))
                        : spot_filter(lights, slot, kind, away);
}

#endif
