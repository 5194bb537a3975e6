#version 460
// Reads textures where a test says.
#include "gpu_scene/assets/textures.glsl"

layout(local_size_x = 64) in;

struct Query {
  TextureRef image;
  vec2 uv;
  vec2 dx;
  vec2 dy;
};

BUFFER(Queries, Query, 4);

ARGUMENTS {
  PairsIn tiles;
  QueriesIn queries;
  VectorsOut values;
  uint count;
};

void main() {
  if (THREAD_INDEX >= count) return;
  Query query = queries.at[THREAD_INDEX];
  values.at[THREAD_INDEX] = read_texture(tiles, query.image, query.uv, query.dx, query.dy);
}
