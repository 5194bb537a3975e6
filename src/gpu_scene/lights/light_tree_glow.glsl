// What its maps and its alpha leave of a triangle's emission.
#ifndef RUSHLIGHT_GPU_SCENE_LIGHTS_LIGHT_TREE_GLOW_GLSL
#define RUSHLIGHT_GPU_SCENE_LIGHTS_LIGHT_TREE_GLOW_GLSL

#include "gpu_scene/assets/material_sample.glsl"

#ifdef CODED_GLOW
// Code may give any colour, so its glow counts in a grey, and not in the material's own emission.
float coded_glow_unit(World world, uint material) {
  float brightest = max_component(world.materials.at[material].factors.emission);
  return brightest > 0.0 ? brightest : 1.0;
}

vec3 coded_glow_filter(World world, Triangle triangle, vec3 weights, float blur) {
  MaterialSample sampled = sample_material(world, triangle, mat3(weights, vec3(0.0, blur, 0.0), vec3(0.0, 0.0, blur)));
  float alpha = sampled.factors.base_color.a;
  if ((sampled.factors.flags & MATERIAL_MASKED) != 0u && sampled.coded_alpha * 1.00001 < sampled.factors.alpha_cutoff)
    alpha = blur > 0.0 ? sampled.coded_alpha : 0.0;
  return sampled.factors.emission * (alpha / coded_glow_unit(world, triangle.instance.material));
}
#endif

// `at` has the weights of the second and third corners. `blur` is the share of the triangle's edges to filter over.
vec3 glow_filter(World world, Triangle triangle, vec2 at, float blur) {
  uint material = triangle.instance.material;
  uint flags = world.materials.at[material].factors.flags;
  bool has_alpha = (flags & (MATERIAL_BLENDED | MATERIAL_MASKED)) != 0u;
  vec3 weights = vec3(1.0 - at.x - at.y, at);
#ifdef CODED_GLOW
  if (has_code_trait(world, material, CODE_SHAPES_GLOW)) return coded_glow_filter(world, triangle, weights, blur);
#endif
  vec4 glow = vec4(1.0);
  if (has_alpha) glow.a = world.materials.at[material].factors.base_color.a * vertex_color(world, triangle, weights).a;
  for (uint maps = flags & (1u << MAP_EMISSION | uint(has_alpha) << MAP_BASE_COLOR); maps != 0u; maps &= maps - 1u) {
    uint index = uint(findLSB(maps));
    Map map = world.materials.at[material].maps[index];
    mat3x2 uvs = uvs_for(world, triangle, map);
    map = map_on_triangle(world.tiles, map, uvs);
    vec4 texel = read_texture(world.tiles, map.image, map_coordinates(map, vec3(uvs * weights, 1.0)),
                              map_coordinates(map, vec3(blur * (uvs[1] - uvs[0]), 0.0)),
                              map_coordinates(map, vec3(blur * (uvs[2] - uvs[0]), 0.0)));
    glow *= index == MAP_EMISSION ? vec4(texel.rgb, 1.0) : vec4(1.0, 1.0, 1.0, texel.a);
  }
  if ((flags & MATERIAL_MASKED) != 0u) {
    // A blurred mask stands for the share that is not cut out.
    bool is_kept = glow.a * 1.00001 >= world.materials.at[material].factors.alpha_cutoff;
    glow.a = is_kept ? 1.0 : blur > 0.0 ? glow.a : 0.0;
  }
  return glow.rgb * glow.a;
}

#endif
