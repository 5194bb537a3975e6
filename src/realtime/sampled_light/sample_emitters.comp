#version 460
// Finishes the samples whose entry is a group of lights, a rectangle or a triangle: it goes down the tree to one light,
// and lists a shadow ray to a point on that.
#include "gpu/work_list.glsl"
#include "gpu_scene/lights/light_tree.glsl"
#include "realtime/sampled_light/block_lights.glsl"
#include "realtime/sampled_light/sample_points.glsl"
#include "realtime/sampled_light/samples.glsl"

layout(local_size_x = EMITTER_SAMPLES_IN_GROUP) in;

ARGUMENTS {
  World world;
  Lights lights;
  LightTree tree;
  Fog fog;
  QuadsIn lists;
  WorkListIn unfinished;  // A sample, and its entry's first quad.
  // Until now its ray's result is one over the probability of its entry.
  ShadowRays rays;
  QuadsOut samples;
  PicksOut picks;
  View view;
  SampleRules rules;
};

// A walk does not know which of a group's lights shows in a sharp highlight, so finding that one would make a spark.
// The lobes are made about as wide as the group looks, which keeps their light (Kaplanyan and Dachsbacher 2013).
void soften_highlights(inout Bsdf bsdf, BlockLight group, vec3 position) {
  const float alpha_per_sine = 0.4;
  float least = sqrt(alpha_per_sine * group.spread / length(vec4(group.center - position, group.spread + 1e-9)));
  bsdf.base.roughness = max(bsdf.base.roughness, least);
  bsdf.layers.clearcoat_roughness = max(bsdf.layers.clearcoat_roughness, least);
}

void main() {
  if (THREAD_INDEX >= unfinished.count) return;
  uint index = unfinished.at[THREAD_INDEX].x;
  BlockLight entry = read_block_light(lists, unfinished.at[THREAD_INDEX].y);
  float scale = uintBitsToFloat(rays.results.at[index]);
  rays.results.at[index] = 0u;
  ivec2 pixel = pixel_of_sample(view, index) + ivec2(0, rules.first_row * int(BLOCK_SIDE));
  float depth = depth_at(pixel);
  vec3 position = position_at(view, vec2(pixel) + 0.5, depth);
  vec3 horizon = horizon_normal_at(pixel);
  vec4 u = random_numbers(pixel, rules.sequence);

  PickedEmitter picked = pick_emitter(tree, entry.node, position, horizon, u.y, entry.is_doubted, entry.path);
  if (picked.probability == 0.0) return;
  uint unseen_layers = unseen_by_emitter(lights, picked.kind, picked.link);
  if (overlooks(unseen_layers, object_layers_at(pixel))) return;
  EmitterSample point = sample_picked_emitter(world, lights, tree, picked, position, u.zw);
  if (point.lux == vec3(0.0)) return;
  picks.at[index].path = entry.path;
  vec4 way = vec4(point.direction, point.reach);
  if (!has_area(picked.kind)) {
    vec3 offset = lights.placed.at[picked.link].position - position;
    way = way_to_disc(lights.lamps.at[picked.link].source, offset, horizon, u.zw);
    picks.at[index].lamp = sampled_lamp(view, depth, picked.link, offset);
  }
  float kept = dot(point.direction, horizon) > 0.0
                   ? send_ray(rays, index, fog, view, rules, pixel, position, way, unseen_layers)
                   : 0.0;

  LitSurface surface = lit_surface_at(view, tree, rules, pixel, depth);
  vec2 glossy_shares = vec2(1.0);
  bool is_even = entry.kind == LIGHT_RECTANGLE;
  if (has_glowing_triangles && picked.kind == LIGHT_TRIANGLE) {
    glossy_shares = sampled_highlight_shares(surface.highlights, surface.bsdf,
                                             read_emitter_node(tree, picked.node).inverse_luminance);
    is_even = entry.kind == LIGHT_TRIANGLE && floatBitsToInt(tree.corners.at[3u * picked.node + EMITS_UNEVENLY].w) >= 0;
  }
  if (entry.kind == INNER_EMITTER_NODE) soften_highlights(surface.bsdf, entry, position);
  LightSample taken = read_sample(QuadsIn(samples), index);
  taken.light = quotient(
      tinted(point_response(surface, point.direction, glossy_shares), point.lux * (scale / picked.probability)),
      taken.guide);
  // The guide has such a light exactly, so the choice of a point on it need leave no noise.
  if (is_even) taken.control[0] = taken.light[0] * taken.entry_guide;
  if (entry.kind == LIGHT_RECTANGLE) taken.light[1] = taken.control[1] / taken.entry_guide;
  taken.light *= kept;
  write_estimates(samples, index, taken);
}
