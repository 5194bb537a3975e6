// A material at a point of a triangle: its factors times its maps and the vertex colours.
#ifndef RUSHLIGHT_GPU_SCENE_ASSETS_MATERIAL_SAMPLE_GLSL
#define RUSHLIGHT_GPU_SCENE_ASSETS_MATERIAL_SAMPLE_GLSL

#include "gpu_scene/assets/maps.glsl"
#include "gpu_scene/packing.h"
#include "optics/material_sample.h"

mat3x2 uvs_for(World world, Triangle triangle, Map map) {
  return read_uvs(world, uses_second_uvs(map) ? triangle.mesh.uvs.y : triangle.mesh.uvs.x, triangle.vertices);
}

vec4 vertex_color(World world, Triangle triangle, vec3 weights) {
  if (triangle.mesh.colors == ABSENT) return vec4(1.0);
  return read_color(world, triangle.mesh.colors, triangle.vertices.x) * weights.x +
         read_color(world, triangle.mesh.colors, triangle.vertices.y) * weights.y +
         read_color(world, triangle.mesh.colors, triangle.vertices.z) * weights.z;
}

vec3 tint_of(World world, Triangle triangle) {
  return (triangle.instance.flags & TINTED) != 0u ? world.details.at[triangle.instance_slot].tint : vec3(1.0);
}

// Of an attribute that takes one word for each vertex.
uvec3 corner_words(World world, Triangle triangle, uint place) {
  uvec3 places = place + triangle.vertices;
  return uvec3(world.words.at[places.x], world.words.at[places.y], world.words.at[places.z]);
}

// From one in the mesh's space.
vec4 tangent_in_world(Instance instance, vec4 tangent, Map map, vec3 normal) {
  vec4 of_mesh = vec4(normalize_or(instance.linear * (tangent.xyz / instance.scale), vec3(0.0)),
                      (instance.flags & MIRRORED) != 0u ? -tangent.w : tangent.w);
  return transform_tangent(of_mesh, normal, map.u_row.xy, map.v_row.xy);
}

// For a normal map. `edges` run from the first corner, in the world.
vec4 triangle_tangent(World world, Triangle triangle, vec3 weights, mat2x3 edges, Map map, vec3 normal) {
  if (triangle.mesh.tangents != ABSENT) {
    uvec3 words = corner_words(world, triangle, triangle.mesh.tangents);
    vec4 local = mat3x4(unpack_tangent(words.x), unpack_tangent(words.y), unpack_tangent(words.z)) * weights;
    return tangent_in_world(triangle.instance, local, map, normal);
  }
  mat3x2 uvs = uvs_for(world, triangle, map);
  return tangent_from_uvs(edges[0], edges[1], map_coordinates(map, vec3(uvs[1] - uvs[0], 0.0)),
                          map_coordinates(map, vec3(uvs[2] - uvs[0], 0.0)), normal);
}

#ifdef CODED_SURFACES
#include "gpu_scene/code/surface_code.glsl"
#endif

// `weights` has the corners' weights, then their changes to the next pixels in x and y.
MaterialSample sample_maps(World world, Triangle triangle, mat3 weights, uint wanted_maps) {
  MaterialSample sampled = make_material_sample(world.materials.at[triangle.instance.material].factors);
  sampled.factors.base_color *= vertex_color(world, triangle, weights[0]);
  sampled.factors.base_color.rgb *= tint_of(world, triangle);
#ifdef CODED_SURFACES
  if (sampled.factors.code != 0u) wanted_maps = ALL_MAPS;
#endif
  // One loop, so that the choice of pool is compiled once.
  for (uint maps = sampled.factors.flags & wanted_maps; maps != 0u; maps &= maps - 1u) {
    uint index = uint(findLSB(maps));
    Map map = world.materials.at[triangle.instance.material].maps[index];
    mat3x2 corners = uvs_for(world, triangle, map);
    map = map_on_triangle(world.tiles, map, corners);
    mat3x2 uv =
        mat2(corners[1] - corners[0], corners[2] - corners[0]) * mat3x2(weights[0].yz, weights[1].yz, weights[2].yz);
    vec4 texel = read_texture(world.tiles, map.image, map_coordinates(map, vec3(corners[0] + uv[0], 1.0)),
                              map_coordinates(map, vec3(uv[1], 0.0)), map_coordinates(map, vec3(uv[2], 0.0)));
    apply_map(sampled, index, texel);
  }
#ifdef CODED_SURFACES
  run_surface_code(world, triangle, weights, sampled);
#endif
  if ((sampled.factors.flags & MATERIAL_BLENDED) == 0u) sampled.factors.base_color.a = 1.0;
  return sampled;
}

MaterialSample sample_material(World world, Triangle triangle, mat3 weights) {
  return sample_maps(world, triangle, weights, ALL_MAPS);
}

#endif
