#version 460
// Unpacks meshlets into the index buffer that the driver builds from, and notes each triangle's number in its mesh.
#include "gpu_scene/rays/hardware/records.h"
#include "gpu_scene/records.glsl"

layout(local_size_x = MESHLET_SIZE) in;

BUFFER(Listed, ListedMeshlet, 4);
BUFFER(Indices, uvec3, 4);

ARGUMENTS {
  MeshletsIn meshlets;
  WordsIn words;
  ListedIn listed;
  IndicesOut indices;
  WordsOut numbers;
  uint count;
};

void main() {
  if (GROUP_INDEX >= count) return;
  ListedMeshlet job = listed.at[GROUP_INDEX];
  Meshlet meshlet = meshlets.at[job.meshlet];
  uint triangle = gl_LocalInvocationID.x;
  if (triangle >= triangle_count(meshlet)) return;
  indices.at[job.first_triangle + triangle] =
      meshlet.first_vertex + unpack_corners(words.at[meshlet.triangles + triangle]);
  numbers.at[job.first_triangle + triangle] = job.first_number + triangle;
}
