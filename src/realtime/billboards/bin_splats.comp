#version 460
// A group takes the splats of one quad of bits, and writes that quad in every line.
#include "realtime/billboards/splats.glsl"

layout(local_size_x = SPLATS_IN_QUAD) in;

ARGUMENTS {
  WordsIn count;
  PairsIn order;
  QuadsIn boxes;
  QuadsOut sorted_boxes;
  QuadsOut line_bits;
  SplatLines lines;
  ivec2 size;
};

// For each kind of line and each splat, the first that it touches and the last.
shared ivec2 spans[4][SPLATS_IN_QUAD];

void main() {
  if (GROUP_INDEX * SPLATS_IN_QUAD >= count.at[0]) return;
  uint thread = gl_LocalInvocationIndex;
  ivec4 first = ivec4(1), last = ivec4(0);
  if (THREAD_INDEX < count.at[0]) {
    uvec4 words = boxes.at[order.at[THREAD_INDEX].y];
    sorted_boxes.at[THREAD_INDEX] = words;
    SplatBox box = unpack_box(words);
    first.xy = box.first / SPLAT_TILE;
    last.xy = box.last / SPLAT_TILE;
    // A pixel takes light from the cells whose middles lie round it.
    vec2 to_cells = vec2(lines.cells) / vec2(size);
    if (box.slices.x <= box.slices.y) {
      first.zw = ivec2(floor(vec2(box.first) * to_cells - 0.5));
      last.zw = ivec2(ceil(vec2(box.last + 1) * to_cells - 0.5));
    }
  }
  [[unroll]] for (int kind = 0; kind < 4; ++kind) spans[kind][thread] = ivec2(first[kind], last[kind]);
  barrier();

  ivec3 starts = ivec3(lines.tiles.x, lines.tiles.x + lines.tiles.y, lines.tiles.x + lines.tiles.y + lines.cells.x);
  for (int line = int(thread); line < starts.z + lines.cells.y; line += int(SPLATS_IN_QUAD)) {
    int kind = int(line >= starts.x) + int(line >= starts.y) + int(line >= starts.z);
    int own = line - (kind == 0 ? 0 : kind == 1 ? starts.x : kind == 2 ? starts.y : starts.z);
    uvec4 bits = uvec4(0u);
    for (uint bit = 0u; bit < 32u; ++bit) {
      [[unroll]] for (uint word = 0u; word < 4u; ++word) {
        ivec2 span = spans[kind][32u * word + bit];
        bits[word] |= uint(own >= span.x && own <= span.y) << bit;
      }
    }
    line_bits.at[uint(line) * lines.quads + GROUP_INDEX] = bits;
  }
}
