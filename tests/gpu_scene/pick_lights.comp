#version 460
// A thread takes one sample of the lux at one receiver.
#include "gpu_scene/lights/light_tree.glsl"

layout(local_size_x = 64) in;

BUFFER(Receivers, mat2x3, 4);

ARGUMENTS {
  World world;
  Lights lights;
  LightTree tree;
  ReceiversIn receivers;
  FloatsOut lux;
  uint samples;
  uint count;
};

void main() {
  if (THREAD_INDEX >= count) return;
  mat2x3 receiver = receivers.at[THREAD_INDEX / samples];
  uint index = THREAD_INDEX % samples;
  PickedEmitter picked = pick_emitter(tree, 0u, receiver[0], receiver[1], (float(index) + 0.5) / float(samples));
  vec2 u = vec2((index + 1u) * uvec2(3242174889u, 2447445414u) >> 8u) * exp2(-24.0);
  EmitterSample found = sample_picked_emitter(world, lights, tree, picked, receiver[0], u);
  float cosine = receiver[1] == vec3(0.0) ? 1.0 : max(dot(found.direction, receiver[1]), 0.0);
  lux.at[THREAD_INDEX] = picked.probability > 0.0 ? found.lux.r * cosine / picked.probability : 0.0;
}
