#ifndef RUSHLIGHT_GPU_SCENE_LIGHTS_LIGHTS_GLSL
#define RUSHLIGHT_GPU_SCENE_LIGHTS_LIGHTS_GLSL

#include "gpu_scene/lights/patterns.glsl"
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

// It reads nothing for a surface that is SEEN_BY_ALL.
bool lamp_overlooks(Lights lights, uint slot, uint layers) {
  return layers != SEEN_BY_ALL && overlooks(lights.lamps.at[slot].source.unseen_layers, layers);
}

// What a lamp's cone, cookie and profile leave of its strength in a direction.
vec3 spot_filter(Lights lights, uint slot, uint kind, vec3 away) {
  if (kind != LIGHT_SPOT) return vec3(1.0);
  float cone = cone_falloff(lights.lamps.at[slot].source, away);
  uint pattern = lights.lamps.at[slot].pattern;
  if (cone == 0.0 || pattern == ABSENT) return vec3(cone);
  return cone * read_pattern(lights.patterns, pattern, pattern_uv(lights.lamps.at[slot].source, away));
}

// The candela of any lamp in a direction, for each unit of its strength, as if it were a point.
vec3 intensity_share(Lights lights, uint slot, uint kind, vec3 away) {
  return has_area(kind) ? vec3(projected_area(lights.lamps.at[slot].source, away))
                        : spot_filter(lights, slot, kind, away);
}

#endif
