// A material at a point of a triangle: its factors times its maps and the vertex colours.
#ifndef RUSHLIGHT_REALTIME_WORLD_PAINT_GLSL
#define RUSHLIGHT_REALTIME_WORLD_PAINT_GLSL

#include "realtime/world/maps.glsl"

struct Paint {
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
Paint read_some_paint(World world, Triangle triangle, mat3 weights, uint wanted_maps) {
  Paint paint = Paint(world.materials.at[triangle.instance.material].factors, vec3(0.0), vec3(0.0), 1.0);
  if (triangle.mesh.colors != ABSENT) {
    paint.factors.base_color *= read_color(world, triangle.mesh.colors, triangle.vertices.x) * weights[0].x +
                                read_color(world, triangle.mesh.colors, triangle.vertices.y) * weights[0].y +
                                read_color(world, triangle.mesh.colors, triangle.vertices.z) * weights[0].z;
  }
  // One loop, so that the choice of pool is compiled once.
  for (uint maps = paint.factors.flags & wanted_maps; maps != 0u; maps &= maps - 1u) {
    uint index = uint(findLSB(maps));
    Map map = world.materials.at[triangle.instance.material].maps[index];
    mat3x2 corners = uvs_for(world, triangle, map);
    mat3x2 uv =
        mat2(corners[1] - corners[0], corners[2] - corners[0]) * mat3x2(weights[0].yz, weights[1].yz, weights[2].yz);
    vec4 texel = read_texture(map.image, map_coordinates(map, vec3(corners[0] + uv[0], 1.0)),
                              map_coordinates(map, vec3(uv[1], 0.0)), map_coordinates(map, vec3(uv[2], 0.0)));
    switch (index) {
      case MAP_BASE_COLOR: paint.factors.base_color *= texel; break;
      case MAP_METALLIC_ROUGHNESS:
        paint.factors.roughness *= texel.g;
        paint.factors.metallic *= texel.b;
        break;
      case MAP_NORMAL: paint.normal_texel = texel.rgb; break;
      case MAP_OCCLUSION: paint.occlusion = mix(1.0, texel.r, paint.factors.occlusion_strength); break;
      case MAP_EMISSION: paint.factors.emission *= texel.rgb; break;
      case MAP_SPECULAR: paint.factors.specular *= texel.a; break;
      case MAP_SPECULAR_COLOR: paint.factors.specular_color *= texel.rgb; break;
      case MAP_TRANSMISSION: paint.factors.transmission *= texel.r; break;
      case MAP_THICKNESS: paint.factors.thickness *= texel.g; break;
      case MAP_CLEARCOAT: paint.factors.clearcoat *= texel.r; break;
      case MAP_CLEARCOAT_ROUGHNESS: paint.factors.clearcoat_roughness *= texel.g; break;
      case MAP_CLEARCOAT_NORMAL: paint.clearcoat_normal_texel = texel.rgb; break;
    }
  }
  if ((paint.factors.flags & MATERIAL_BLENDED) == 0u) paint.factors.base_color.a = 1.0;
  return paint;
}

Paint read_paint(World world, Triangle triangle, mat3 weights) {
  return read_some_paint(world, triangle, weights, (1u << MAP_COUNT) - 1u);
}

#endif
