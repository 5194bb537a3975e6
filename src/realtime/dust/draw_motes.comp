#version 460
// A thread lights one mote with the clustered lights.
#include "realtime/clusters/clusters.glsl"
#include "realtime/dust/mote.glsl"
#include "realtime/shadows/air.glsl"

layout(local_size_x = 128) in;

ARGUMENTS {
  Fog fog;
  Lights lights;
  Clusters clusters;
  Shadows shadows;
  FloatsIn exposure;
  WordsOut motes;
  View view;
  Dust dust;
};

vec3 light_on(vec3 position, ivec2 pixel) {
  vec3 to_eye = direction_to_eye(view, position);
  vec3 sum = vec3(0.0);
  LampWalk walk = walk_lamps(clusters, pixel, position);
  while (next_lamp(clusters, walk)) {
    PlacedLamp lamp = lights.placed.at[walk.lamp];
    float distance = max(length(position - lamp.position), 1e-3);
    vec3 away = (position - lamp.position) / distance;
    vec3 light = lamp.strength * intensity_share(lights, walk.lamp, lamp.kind, away) *
                 distance_falloff(distance * distance, lamp.inverse_range_squared);
    if (light == vec3(0.0)) continue;
    sum += light * henyey_greenstein(dot(away, to_eye), ANISOTROPY) *
           transmittance(fog, lamp.position, away, distance) *
           lamp_shadow_in_air(shadows, walk.lamp, position - lamp.position);
  }
  for (uint index = 0u; index < (walk.first_lamp == 0u ? lights.suns.count : 0u); ++index) {
    Sun sun = lights.suns.at[index];
    sum += sun.source.strength * henyey_greenstein(dot(sun.source.direction, to_eye), ANISOTROPY) *
           sun_shadow_in_air(shadows, view, sun.slot, position);
  }
  return sum;
}

void main() {
  Mote mote = find_mote(dust, view, THREAD_INDEX);
  if (mote.fade > 0.0) draw_mote(motes, fog, view, mote, light_on(mote.position, ivec2(mote.seen.xy)), exposure.at[0]);
}
