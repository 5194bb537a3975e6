// The scene's geometry, as shaders read it.
#ifndef RUSHLIGHT_GPU_SCENE_WORLD_GLSL
#define RUSHLIGHT_GPU_SCENE_WORLD_GLSL

#include "gpu/pass.glsl"
#include "gpu_scene/assets/texture_pools.glsl"
#include "gpu_scene/decals/records.h"
#include "gpu_scene/records.glsl"

layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer Decals {
  DecalsHeader header;
  PlacedDecal at[];
};

struct World {
  InstancesIn instances;
  DetailsIn details;
  WordsIn owners;  // The instance of each meshlet id.
  MeshesIn meshes;
  MeshletsIn meshlets;
  WordsIn words;
  MaterialsIn materials;
  Decals decals;
  PairsIn decal_tree;
  PairsIn tiles;  // Of textures.
};

// The vertices of a triangle, counted within its meshlet.
uvec3 corners_of(World world, Meshlet meshlet, uint triangle) {
  return unpack_corners(world.words.at[meshlet.triangles + triangle]);
}

vec3 read_position(World world, uint positions, uint vertex) {
  uint place = positions + 3u * vertex;
  return uintBitsToFloat(uvec3(world.words.at[place], world.words.at[place + 1u], world.words.at[place + 2u]));
}

vec2 read_uv(World world, uint uvs, uint vertex) {
  if (uvs == ABSENT) return vec2(0.0);
  return uintBitsToFloat(uvec2(world.words.at[uvs + 2u * vertex], world.words.at[uvs + 2u * vertex + 1u]));
}

vec4 read_color(World world, uint colors, uint vertex) {
  if (colors == ABSENT) return vec4(1.0);
  uint place = colors + 2u * vertex;
  return vec4(unpackUnorm2x16(world.words.at[place]), unpackUnorm2x16(world.words.at[place + 1u]));
}

struct Triangle {
  uint instance_slot;
  Instance instance;
  MeshLayout mesh;
  uvec3 vertices;  // In the mesh.
};

// `number` is the triangle's id, less the first of its instance.
Triangle triangle_of(World world, uint instance_slot, uint number) {
  Triangle triangle;
  triangle.instance_slot = instance_slot;
  triangle.instance = world.instances.at[triangle.instance_slot];
  triangle.mesh = world.meshes.at[triangle.instance.mesh];
  Meshlet meshlet = world.meshlets.at[triangle.mesh.first_meshlet + number / MESHLET_SIZE];
  triangle.vertices = meshlet.first_vertex + corners_of(world, meshlet, number % MESHLET_SIZE);
  return triangle;
}

Triangle find_triangle(World world, uint id) {
  uint slot = world.owners.at[id / MESHLET_SIZE];
  return triangle_of(world, slot, id - world.instances.at[slot].first_id * MESHLET_SIZE);
}

mat3 read_positions(World world, uint positions, uvec3 vertices) {
  return mat3(read_position(world, positions, vertices.x), read_position(world, positions, vertices.y),
              read_position(world, positions, vertices.z));
}

mat3x2 read_uvs(World world, uint uvs, uvec3 vertices) {
  return mat3x2(read_uv(world, uvs, vertices.x), read_uv(world, uvs, vertices.y), read_uv(world, uvs, vertices.z));
}

#endif
