// A material at a point of a triangle: its factors times its maps and the vertex colours.
#ifndef RUSHLIGHT_GPU_SCENE_ASSETS_MATERIAL_SAMPLE_GLSL
#define RUSHLIGHT_GPU_SCENE_ASSETS_MATERIAL_SAMPLE_GLSL

#include "gpu_scene/assets/maps.glsl"
#include "optics/material_sample.h"

mat3x2 uvs_for(World world, Triangle triangle, Map map) {
  return read_uvs(world, uses_second_uvs(map) ? triangle.mesh.uvs.y : triangle.mesh.uvs.x, triangle.vertices);
}

// `weights` has the corners' weights, then their changes to the next pixels in x and y.
MaterialSample sample_maps(World world, Triangle triangle, mat3 weights, uint wanted_maps) {
  MaterialSample sampled = make_material_sample(world.materials.at[triangle.instance.material].factors);
  if (triangle.mesh.colors != ABSENT) {
    sampled.factors.base_color *= read_color(world, triangle.mesh.colors, triangle.vertices.x) * weights[0].x +
                                  read_color(world, triangle.mesh.colors, triangle.vertices.y) * weights[0].y +
                                  read_color(world, triangle.mesh.colors, triangle.vertices.z) * weights[0].z;
  }
  // One loop, so that the choice of pool is compiled once.
  for (uint maps = sampled.factors.flags & wanted_maps; maps != 0u; maps &= maps - 1u) {
    uint index = uint(findLSB(maps));
    Map map = world.materials.at[triangle.instance.material].maps[index];
    mat3x2 corners = uvs_for(world, triangle, map);
    mat3x2 uv =
        mat2(corners[1] - corners[0], corners[2] - corners[0]) * mat3x2(weights[0].yz, weights[1].yz, weights[2].yz);
    vec4 texel = read_texture(world.tiles, map.image, map_coordinates(map, vec3(corners[0] + uv[0], 1.0)),
                              map_coordinates(map, vec3(uv[1], 0.0)), map_coordinates(map, vec3(uv[2], 0.0)));
    apply_map(sampled, index, texel);
  }
  if ((sampled.factors.flags & MATERIAL_BLENDED) == 0u) sampled.factors.base_color.a = 1.0;
  return sampled;
}

MaterialSample sample_material(World world, Triangle triangle, mat3 weights) {
  return sample_maps(world, triangle, weights, ALL_MAPS);
}

#endif
