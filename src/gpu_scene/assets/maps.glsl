// A material's maps: textures, and where on a surface they lie.
#ifndef RUSHLIGHT_GPU_SCENE_ASSETS_MAPS_GLSL
#define RUSHLIGHT_GPU_SCENE_ASSETS_MAPS_GLSL

#include "gpu_scene/assets/textures.glsl"
#include "gpu_scene/world.glsl"
#include "optics/texture_grid.h"

vec2 map_coordinates(Map map, vec3 homogeneous_uv) {
  return vec2(dot(map.u_row, homogeneous_uv), dot(map.v_row, homogeneous_uv));
}

bool uses_second_uvs(Map map) {
  return (map.image.bits & TEXTURE_SECOND_UVS) != 0u;
}

bool is_grid(TextureRef image) {
  return POOLS_IN_USE != 0u && (image.bits & TEXTURE_GRID) != 0u;
}

// Makes a grid the cell that a triangle shows. Returns where that begins in the grid's coordinates.
vec2 enter_cell(PairsIn tiles, inout TextureRef image, vec2 first, vec2 second, vec2 third) {
  uvec2 grid = tiles.at[(image.bits >> TEXTURE_FLAG_BITS) - 1u];
  vec2 cell = cell_of_triangle(first, second, third);
  image.bits += number_of_cell(cell, uvec2(grid.x & 0xffffu, grid.x >> 16u)) * grid.y << TEXTURE_FLAG_BITS;
  image.bits &= ~TEXTURE_GRID;
  return cell;
}

// What a map is on a triangle with these coordinates at its corners. Read no map without it.
Map map_on_triangle(PairsIn tiles, Map map, mat3x2 uvs) {
  if (!is_grid(map.image)) return map;
  vec2 cell = enter_cell(tiles, map.image, map_coordinates(map, vec3(uvs[0], 1.0)),
                         map_coordinates(map, vec3(uvs[1], 1.0)), map_coordinates(map, vec3(uvs[2], 1.0)));
  map.u_row.z -= cell.x;
  map.v_row.z -= cell.y;
  return map;
}

#endif
