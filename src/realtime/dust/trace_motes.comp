#version 460
// Lights motes with the traced lights. No filter follows, so a mote has a shadow ray to every sun and listed lamp, and
// a few to the rest. Its random numbers are the same in every frame, which keeps it from sparkling.
#include "gpu/work_list.glsl"
#include "gpu_scene/lights/light_tree.glsl"
#include "gpu_scene/rays/transmittance.glsl"
#include "realtime/dust/mote.glsl"
#include "realtime/tile_lights/tiles.glsl"
#include "realtime/tile_lights/ways.glsl"

const uint THREADS_FOR_MOTE = 8u;
layout(local_size_x = THREADS_FOR_MOTE * TRACED_MOTES_IN_GROUP) in;

ARGUMENTS {
  World world;
  Trees trees;
  Lights lights;
  LightTree tree;
  Fog fog;
  LightTilesIn tiles;
  WorkListIn seen;
  FloatsIn exposure;
  WordsOut motes;
  TreeTops tops;
  View view;
  Dust dust;
};

VARIANT(1) bool has_shadows = false;

const uint UNLISTED_RAYS = 8u;

// One thread's part of it.
vec3 light_on(Mote mote, uint first) {
  uint seed = ~mote.seed;
  vec3 shifts = random_triple(seed);
  uint tile = tile_at(view, ivec2(mote.seen.xy), random_triple(seed).xy);
  uint listed = tiles.at[tile].listed;
  uint lamp_rays = listed + (tiles.at[tile].count > listed ? UNLISTED_RAYS : 0u);
  vec3 sum = vec3(0.0);
  for (uint number = first; number < lamp_rays + lights.suns.count; number += THREADS_FOR_MOTE) {
    vec3 lux;
    vec4 way;
    uint unseen_layers;
    if (number < lamp_rays) {
      float u = shifts.z;
      float probability = 1.0;
      uint entry = number;
      if (number >= listed) {
        u = min((float(number - listed) + u) / float(UNLISTED_RAYS), ONE_MINUS_EPSILON);
        entry = pick_unlisted(tiles, tile, u, probability);
        probability *= float(UNLISTED_RAYS);
      }
      PickedEmitter picked = pick_emitter(tree, tiles.at[tile].entries[entry].node, mote.position, vec3(0.0), u);
      EmitterSample sampled = sample_picked_emitter(world, lights, tree, picked, mote.position, shifts.xy);
      lux = sampled.lux / max(probability * picked.probability, 1e-20) *
            transmittance(fog, mote.position, sampled.direction, sampled.reach);
      way = softened_way(vec4(sampled.direction, sampled.reach), lights, picked.kind, picked.link, mote.position,
                         vec3(0.0), shifts.xy);
      unseen_layers = picked.probability > 0.0 ? unseen_by_emitter(lights, picked.kind, picked.link) : 0u;
    } else {
      LightSource sun = lights.suns.at[number - lamp_rays].source;
      lux = sun.strength;
      unseen_layers = sun.unseen_layers;
      way = way_to_sun(sun, vec3(0.0), shifts.xy);
    }
    if (has_shadows && lux != vec3(0.0) && way.w > 0.0)
      lux *= trace_transmittance(world, trees, tops, masked_ray(ray_to(mote.position, way.xyz, way.w), unseen_layers))
                 .light;
    sum += lux * henyey_greenstein(-dot(normalize(way.xyz), direction_to_eye(view, mote.position)), ANISOTROPY);
  }
  return finite_light(sum);
}

shared vec3 parts[gl_WorkGroupSize.x];

void main() {
  uint thread = gl_LocalInvocationIndex;
  uint place = THREAD_INDEX / THREADS_FOR_MOTE;
  Mote mote = find_mote(dust, view, place < seen.count ? seen.at[place].x : ABSENT);
  vec3 light = vec3(0.0);
  if (mote.fade > 0.0) light = light_on(mote, thread % THREADS_FOR_MOTE);
  parts[thread] = light;
  barrier();
  if (thread % THREADS_FOR_MOTE != 0u) return;
  for (uint other = 1u; other < THREADS_FOR_MOTE; ++other) light += parts[thread + other];
  draw_mote(motes, fog, view, mote, light, exposure.at[0]);
}
