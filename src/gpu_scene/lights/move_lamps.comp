#version 460
#include "gpu_scene/lights/lights.glsl"

layout(local_size_x = 64) in;

BUFFER(LampMoves, LampMove, 4);

ARGUMENTS {
  LampMovesIn moves;
  LampsOut lamps;
  uint count;
};

void main() {
  if (THREAD_INDEX >= count) return;
  LampMove move = moves.at[THREAD_INDEX];
  lamps.at[move.slot].position = move.position;
}
