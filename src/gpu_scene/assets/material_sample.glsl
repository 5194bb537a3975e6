// A material at a point of a triangle: its factors times its maps and the vertex colours.
#ifndef RUSHLIGHT_GPU_SCENE_ASSETS_MATERIAL_SAMPLE_GLSL
#define RUSHLIGHT_GPU_SCENE_ASSETS_MATERIAL_SAMPLE_GLSL

#include "gpu_scene/assets/maps.glsl"

struct MaterialSample {
  MaterialFactors factors;
  vec3 normal_texel;
  vec3 clearcoat_normal_texel;
  float occlusion;
};

bool has_map(MaterialFactors factors, uint map) {
  return (factors.flags & 1u << map) != 0u;
}

mat3x2 uvs_for(World world, Triangle triangle, Map map) {
  return read_uvs(world, uses_second_uvs(map) ? triangle.mesh.uvs.y : triangle.mesh.uvs.x, triangle.vertices);
}

// `weights` has the corners' weights, then their changes to the next pixels in x and y.
MaterialSample sample_maps(World world, Triangle triangle, mat3 weights, uint wanted_maps) {
  MaterialSample sampled = MaterialSample(world.materials.at[triangle.instance.material].factors, vec3(0.0), vec3(0.0), 1.0);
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
    vec4 texel = read_texture(map.image, map_coordinates(map, vec3(corners[0] + uv[0], 1.0)),
                              map_coordinates(map, vec3(uv[1], 0.0)), map_coordinates(map, vec3(uv[2], 0.0)));
    switch (index) {
      case MAP_BASE_COLOR: sampled.factors.base_color *= texel; break;
      case MAP_METALLIC_ROUGHNESS:
        sampled.factors.roughness *= texel.g;
        sampled.factors.metallic *= texel.b;
        break;
      case MAP_NORMAL: sampled.normal_texel = texel.rgb; break;
      case MAP_OCCLUSION: sampled.occlusion = mix(1.0, texel.r, sampled.factors.occlusion_strength); break;
      case MAP_EMISSION: sampled.factors.emission *= texel.rgb; break;
      case MAP_SPECULAR: sampled.factors.specular *= texel.a; break;
      case MAP_SPECULAR_COLOR: sampled.factors.specular_color *= texel.rgb; break;
      case MAP_TRANSMISSION: sampled.factors.transmission *= texel.r; break;
      case MAP_THICKNESS: sampled.factors.thickness *= texel.g; break;
      case MAP_CLEARCOAT: sampled.factors.clearcoat *= texel.r; break;
      case MAP_CLEARCOAT_ROUGHNESS: sampled.factors.clearcoat_roughness *= texel.g; break;
      case MAP_CLEARCOAT_NORMAL: sampled.clearcoat_normal_texel = texel.rgb; break;
    }
  }
  if ((sampled.factors.flags & MATERIAL_BLENDED) == 0u) sampled.factors.base_color.a = 1.0;
  return sampled;
}

MaterialSample sample_material(World world, Triangle triangle, mat3 weights) {
  return sample_maps(world, triangle, weights, (1u << MAP_COUNT) - 1u);
}

#endif
