#version 460
// A group makes every level of one tile.
#include "realtime/reflections/pixel_slabs.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

BUFFER(Slabs, vec2, 8);

ARGUMENTS {
  WordsIn layer_heads;
  SlabsOut slabs;
  View view;
  uint has_layers;
};

shared vec2 cells[16][16];

vec2 joined(vec2 a, vec2 b) {
  return vec2(min(a.x, b.x), max(a.y, b.y));
}

void main() {
  uvec2 tiles = gl_NumWorkGroups.xy;
  vec2 slab = slab_at(view, NO_SURFACE);
  [[unroll]] for (int quarter = 0; quarter < 4; ++quarter) {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy) * 2 + ivec2(quarter & 1, quarter >> 1);
    vec2 part = slab_at(view, NO_SURFACE);
    [[unroll]] for (int i = 0; i < 4; ++i) {
      part = joined(part,
                    slab_of_pixel(view, layer_heads, has_layers, min(cell * 2 + ivec2(i & 1, i >> 1), view.size - 1)));
    }
    slabs.at[slab_place(tiles, 1u, uvec2(cell))] = part;
    slab = joined(slab, part);
  }
  uvec2 thread = gl_LocalInvocationID.xy;
  [[unroll]] for (uint level = 2u; level <= SLAB_LEVELS; ++level) {
    uint apart = 1u << level - 2u;
    if (thread % apart == uvec2(0u)) {
      uvec2 other = thread + apart / 2u;
      if (level > 2u) {
        slab =
            joined(joined(slab, cells[thread.y][other.x]), joined(cells[other.y][thread.x], cells[other.y][other.x]));
      }
      cells[thread.y][thread.x] = slab;
      slabs.at[slab_place(tiles, level, gl_GlobalInvocationID.xy / apart)] = slab;
    }
    barrier();
  }
}
