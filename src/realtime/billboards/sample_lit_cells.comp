#version 460
// A thread takes one ray of one sample of a cell's light. Samples lie only in air that the camera sees, so no light
// comes to a billboard from the other side of a wall.
#include "realtime/billboards/lit_cells.glsl"
#include "realtime/fog/media.glsl"
#include "realtime/paths/path_lists.glsl"
#include "realtime/paths/pick_light.glsl"
#include "realtime/shadow_rays/shadow_rays.glsl"

layout(local_size_x = 64) in;

VARIANT(3) bool has_fog = false;

ARGUMENTS {
  PathScene scene;
  Fog fog;
  WorkListIn listed;
  ShadowRays rays;
  VectorsOut offers;  // For each ray, the mean luminance that it would bring, and whether its sample counts.
  WorkListOut starts;
  PathRules rules;
  View view;
  LightGrid grid;
  CellSampling sampling;
};
IMAGE texture2D depths;

// A point of a cell that lies behind a surface comes forward by up to so many slices. Else another pixel is tried.
const float MOST_SLICES_FORWARD = 1.5;
const int MOST_TRIES = 4;

bool find_point(ivec3 cell, vec3 u, out vec3 position) {
  float metres = metres_at(grid, view, float(cell.z) + u.z - 0.5);
  for (int turn = 0; turn < MOST_TRIES; ++turn) {
    vec2 place = (vec2(cell.xy) + fract(u.xy + float(turn) * vec2(0.75487767, 0.56984029))) / vec2(grid.cells);
    ivec2 pixel = min(ivec2(place * vec2(view.size)), view.size - 1);
    ViewRay ray = ray_through(view, vec2(pixel) + 0.5);
    float stretch = length(ray.direction), surface = min(texelFetch(depths, pixel, 0).x, 1e30) * stretch;
    float slice = slice_at(grid, view, surface);
    if (slice < float(cell.z) - MOST_SLICES_FORWARD) continue;
    position = ray.origin + ray.direction * (min(metres, metres_at(grid, view, min(slice, 1e3) - 0.05)) / stretch);
    return true;
  }
  return false;
}

void main() {
  CellShares shares = shares_of(sampling, listed.count);
  uint entry = THREAD_INDEX / shares.each * shares.stride + shares.turn;
  if (entry >= listed.count || THREAD_INDEX >= sampling.budget) return;
  uint number = listed.at[entry].x, ray = gl_WorkGroupID.z, place = ray * sampling.budget + THREAD_INDEX;
  uint index = sampling.sequence / shares.stride * shares.each + THREAD_INDEX % shares.each;
  // Each ray has a point of its own.
  Sampler numbers = make_sampler(mix_bits(number * (1u + CELL_LAMP_RAYS) + ray), index & 0xffffu);
  start_vertex(numbers, 0u);
  vec3 position;
  if (!find_point(cell_of_number(grid, number), vec3(draw_square(numbers), draw_line(numbers)), position)) {
    offers.at[place] = vec4(0.0);
    rays.results.at[place] = 0u;
    return;
  }

  Reservoir picked = pick_light(scene, rules, ray == 0u ? SUNS : LAMPS_AND_EMITTERS, position, vec3(0.0), SEEN_BY_ALL,
                                vec4(draw_square(numbers), draw_square(numbers)));
  if (ray > 0u && picked.slot != ABSENT) {
    // A lamp within a cell would make sparks.
    float least = 0.5 * pixel_size_at(view, length(position)) * float(view.size.y) / float(grid.cells.y);
    picked.lux *= square(min(distance(scene.lights.placed.at[picked.slot].position, position) / least, 1.0));
  }
  if (ray > 0u && has_fog) picked.lux *= transmittance(fog, position, picked.direction, max(picked.reach, 0.0));
  offers.at[place] = vec4(finite_light(picked.lux / (4.0 * PI)), 1.0);
  add_shadow_ray(rays, place, position, picked.direction, sampling.has_shadows != 0u ? picked.reach : 0.0,
                 picked.unseen_layers);

  if (ray > 0u || sampling.has_paths == 0u) return;
  // Of a late generation, so that billboards hardly spread the cache.
  start_path(starts, PathStart(position, sample_cone(draw_square(numbers), 2.0), DIFFUSE_SPREAD, 1u, ABSENT,
                               THREAD_INDEX, mix_bits(numbers.seed + index)));
}
