#version 460
// Fits one level of posed meshes' trees to their vertices, a thread to a node. The later levels are already done.
#include "gpu_scene/rays/node_packing.h"
#include "gpu_scene/world.glsl"

layout(local_size_x = REFIT_GROUP_SIZE) in;

BUFFER(Jobs, RefitJob, 16);

ARGUMENTS {
  World world;
  JobsIn jobs;
  QuadsOut records;
  uint job_count;
};

// Moves the leaf's corners, and returns its least and greatest.
mat2x3 refit_leaf(uint record, uint instance) {
  uvec4 tail = records.at[4u * record + 3u];
  if (tail.w != ABSENT) return mat2x3(vec3(3e38), vec3(-3e38));  // An empty slot.
  Triangle first = triangle_of(world, instance, tail.x);
  uint turn = tail.z & 3u;
  uvec3 vertices = turn == 0u ? first.vertices : turn == 1u ? first.vertices.yzx : first.vertices.zxy;
  uint apex = tail.y == ABSENT ? vertices.y : triangle_of(world, instance, tail.y).vertices[tail.z >> 2u];
  mat3 three = read_positions(world, first.mesh.positions, vertices);
  vec3 fourth = read_position(world, first.mesh.positions, apex);
  records.at[4u * record] = floatBitsToUint(vec4(three[0], three[1].x));
  records.at[4u * record + 1u] = floatBitsToUint(vec4(three[1].yz, three[2].xy));
  records.at[4u * record + 2u] = floatBitsToUint(vec4(three[2].z, fourth));
  return mat2x3(min(min(three[0], three[1]), min(three[2], fourth)),
                max(max(three[0], three[1]), max(three[2], fourth)));
}

mat2x3 box_of_node(uint record) {
  uvec3 corner = records.at[4u * record].xyz;
  uvec3 low = uvec3(255u);
  uvec3 high = uvec3(0u);
  [[unroll]] for (uint axis = 0u; axis < 3u; ++axis) {
    uvec4 planes = records.at[4u * record + 1u + axis];
    [[unroll]] for (uint shift = 0u; shift < 32u; shift += 8u) {
      uvec4 bytes = planes >> shift & 255u;
      low[axis] = min(low[axis], min(bytes.x, bytes.y));
      high[axis] = max(high[axis], max(bytes.z, bytes.w));
    }
  }
  return mat2x3(uintBitsToFloat(corner) + cell_of(corner) * vec3(low),
                uintBitsToFloat(corner) + cell_of(corner) * vec3(high));
}

void main() {
  if (GROUP_INDEX >= job_count) return;
  RefitJob job = jobs.at[GROUP_INDEX];
  if (gl_LocalInvocationID.x >= job.count) return;
  uint word = job.list + gl_LocalInvocationID.x;
  uint record = job.root * TREE_WIDTH + records.at[word / 4u][word % 4u];
  uint leaves = records.at[4u * record].w;

  ChildBoxes boxes;
  for (uint slot = 0u; slot < TREE_WIDTH; ++slot) {
    uint child = (leaves >> 8u) * TREE_WIDTH + slot;
    mat2x3 box = (leaves >> slot & 1u) != 0u ? refit_leaf(child, job.instance) : box_of_node(child);
    boxes.low[slot] = box[0];
    boxes.high[slot] = box[1];
  }
  TreeNode node = pack_node(boxes, leaves);
  records.at[4u * record] = uvec4(node.corner, leaves);
  [[unroll]] for (uint axis = 0u; axis < 3u; ++axis) records.at[4u * record + 1u + axis] = node.planes[axis];
}
