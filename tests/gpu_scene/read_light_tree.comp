#version 460
// Unpacks every node, in use or not. See TreeEntry in light_picker.hpp.
#include "gpu_scene/lights/light_tree_walk.glsl"

layout(local_size_x = 64) in;

struct TreeEntry {
  vec3 low, high, intensity, axis;
  float range, cos_reach;
  uint kind, link, is_new, has_changed;
};

BUFFER(Entries, TreeEntry, 4);

ARGUMENTS {
  LightTree tree;
  EntriesOut entries;
  uint count;
};

void main() {
  if (THREAD_INDEX >= count) return;
  EmitterNode node = read_emitter_node(tree, THREAD_INDEX);
  entries.at[THREAD_INDEX] = TreeEntry(node.low, node.high, node.intensity, node.axis, node.range, node.cos_reach,
                                       node.kind, node.link, uint(node.is_new), uint(node.has_changed));
}
