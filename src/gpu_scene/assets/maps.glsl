// A material's maps: textures, and where on a surface they lie.
#ifndef RUSHLIGHT_GPU_SCENE_ASSETS_MAPS_GLSL
#define RUSHLIGHT_GPU_SCENE_ASSETS_MAPS_GLSL

#include "gpu_scene/assets/textures.glsl"
#include "gpu_scene/world.glsl"

vec2 map_coordinates(Map map, vec3 homogeneous_uv) {
  return vec2(dot(map.u_row, homogeneous_uv), dot(map.v_row, homogeneous_uv));
}

bool uses_second_uvs(Map map) {
  return (map.image.bits & TEXTURE_SECOND_UVS) != 0u;
}

#endif
