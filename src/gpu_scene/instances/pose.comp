#version 460
// Morph targets and linear blend skinning, a thread to a vertex. scene/deform.cpp is the plain version.
#include "gpu/pass.glsl"
#include "gpu_scene/instances/posing.h"
#include "gpu_scene/packing.h"

layout(local_size_x = POSE_GROUP_SIZE) in;

BUFFER(Jobs, PoseJob, 4);

ARGUMENTS {
  JobsIn jobs;
  PairsIn groups;
  FloatsIn floats;
  WordsOut words;
  uint group_count;
};

vec3 heap_vector(uint place) {
  return uintBitsToFloat(uvec3(words.at[place], words.at[place + 1u], words.at[place + 2u]));
}

vec3 joint_column(uint place) {
  return vec3(floats.at[place], floats.at[place + 1u], floats.at[place + 2u]);
}

#ifdef CODED_VERTICES
#include "gpu_scene/code/vertex_code.glsl"
#endif

void main() {
  if (GROUP_INDEX >= group_count) return;
  PoseJob job = jobs.at[groups.at[GROUP_INDEX].x];
  uint vertex = groups.at[GROUP_INDEX].y + gl_LocalInvocationID.x;
  if (vertex >= job.rig.vertex_count) return;

  precise vec3 position = heap_vector(job.rest.positions + 3u * vertex);
  vec3 normal = vec3(0.0);
  vec4 tangent = vec4(0.0);
  if (job.rest.normals != ABSENT) normal = unpack_direction(words.at[job.rest.normals + vertex]);
  if (job.rest.tangents != ABSENT) tangent = unpack_tangent(words.at[job.rest.tangents + vertex]);

  for (uint morph = 0u; morph < job.morph_count; ++morph) {
    uint place = job.rig.morphs + 9u * (uint(floats.at[job.morphs + 2u * morph]) * job.rig.vertex_count + vertex);
    float weight = floats.at[job.morphs + 2u * morph + 1u];
    position += weight * heap_vector(place);
    normal += weight * heap_vector(place + 3u);
    tangent.xyz += weight * heap_vector(place + 6u);
  }

  mat4x3 blend = mat4x3(job.rig.influences == 0u ? 1.0 : 0.0);
  for (uint influence = 0u; influence < job.rig.influences; ++influence) {
    uint place = job.rig.skin + 2u * (vertex * job.rig.influences + influence);
    uint joint = job.joints + 12u * words.at[place];
    blend += uintBitsToFloat(words.at[place + 1u]) *
             mat4x3(joint_column(joint), joint_column(joint + 3u), joint_column(joint + 6u), joint_column(joint + 9u));
  }
  mat3 linear = mat3(blend);
  float handedness = determinant(linear) < 0.0 ? -1.0 : 1.0;

  vec3 moved = blend * vec4(position, 1.0);
  normal = cofactors(linear) * normal * handedness;
#ifdef CODED_VERTICES
  run_vertex_code(job, vertex, moved, normal);
#endif

  uvec3 posed = floatBitsToUint(moved);
  for (uint axis = 0u; axis < 3u; ++axis) words.at[job.posed.positions + 3u * vertex + axis] = posed[axis];
  if (job.posed.normals != ABSENT) words.at[job.posed.normals + vertex] = pack_direction(normal);
  if (job.posed.tangents != ABSENT) {
    words.at[job.posed.tangents + vertex] = pack_tangent(vec4(linear * tangent.xyz, tangent.w * handedness));
  }
}
