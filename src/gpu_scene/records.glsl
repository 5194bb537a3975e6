// Arrays of the scene's records, for shaders that take only some of them and no textures.
#ifndef RUSHLIGHT_GPU_SCENE_RECORDS_GLSL
#define RUSHLIGHT_GPU_SCENE_RECORDS_GLSL

#include "gpu/pass.glsl"
#include "gpu_scene/records.h"

BUFFER(Instances, Instance, 16);
BUFFER(Details, InstanceDetail, 4);
BUFFER(Meshes, MeshLayout, 16);
BUFFER(Meshlets, Meshlet, 16);
BUFFER(Materials, MaterialLayout, 16);

uint triangle_count(Meshlet meshlet) {
  return meshlet.counts & 255u;
}

uint vertex_count(Meshlet meshlet) {
  return meshlet.counts >> 8u;
}

uvec3 unpack_corners(uint word) {
  return uvec3(word) >> uvec3(0u, 8u, 16u) & 255u;
}

#endif
