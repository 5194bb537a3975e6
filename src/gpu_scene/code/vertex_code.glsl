// Runs a material's own vertex(). It is a part of pose.comp, once CodeProgram has edited that.
#ifndef RUSHLIGHT_GPU_SCENE_CODE_VERTEX_CODE_GLSL
#define RUSHLIGHT_GPU_SCENE_CODE_VERTEX_CODE_GLSL

uint code_place;

float code_float(uint place) {
  return floats.at[code_place + place];
}

#include "gpu_scene/code/user_code.glsl"

mat3 matrix_at(uint place) {
  return mat3(joint_column(place), joint_column(place + 3u), joint_column(place + 6u));
}

vec2 rest_uv(uint uvs, uint vertex) {
  if (uvs == ABSENT) return vec2(0.0);
  return uintBitsToFloat(uvec2(words.at[uvs + 2u * vertex], words.at[uvs + 2u * vertex + 1u]));
}

// `position` and `normal` are in the mesh's space.
void run_vertex_code(PoseJob job, uint vertex, inout vec3 position, inout vec3 normal) {
  if (job.displacement == ABSENT) return;
  code_place = job.displacement + DISPLACEMENT_CODE;
  mat3 to_world = matrix_at(job.displacement + DISPLACEMENT_TO_WORLD);
  mat3 to_mesh = matrix_at(job.displacement + DISPLACEMENT_TO_MESH);

  CodePoint at;
  at.local_position = position;
  at.origin = joint_column(job.displacement + DISPLACEMENT_ORIGIN);
  at.position = at.origin + to_world * position;
  at.normal = tamed_direction(normal * to_mesh, vec3(0.0));
  at.tangent = at.bitangent = vec3(0.0);
  at.uv = rest_uv(job.rest.uvs.x, vertex);
  at.second_uv = rest_uv(job.rest.uvs.y, vertex);
  at.color = vec4(1.0);
  if (job.rest.colors != ABSENT) {
    uint place = job.rest.colors + 2u * vertex;
    at.color = vec4(unpackUnorm2x16(words.at[place]), unpackUnorm2x16(words.at[place + 1u]));
  }
  at.time = code_float(CODE_TIME);
  at.footprint = 0.0;
  CodeVertex result = CodeVertex(vec3(0.0), at.normal);
  run_user_code(uint(code_float(CODE_NUMBER)), at, result);

  // Culling, the shadows' caches and the rays' top tree all count on the limit.
  float limit = floats.at[job.displacement + DISPLACEMENT_LIMIT];
  vec3 offset = tamed(result.offset, -1e15, 1e15);
  if (length(offset) > limit) offset *= limit / length(offset);
  position += to_mesh * offset;
  if (result.normal != at.normal) normal = tamed_direction(result.normal, at.normal) * to_world;
}

#endif
