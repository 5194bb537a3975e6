#version 460
// Takes each probe's new paths into its mean.
#include "realtime/indirect/probes.glsl"

layout(local_size_x = 64) in;

ARGUMENTS {
  PathSamplesIn samples;
  ProbesOut probes;
  uint count;
  uint paths;
};

void main() {
  if (THREAD_INDEX >= count) return;
  Probe probe = read_probe(ProbesIn(probes), int(THREAD_INDEX));
  vec3 normal = unpack_direction(probe.normal);
  if (normal == vec3(0.0)) return;
  for (uint path = 0u; path < paths; ++path) {
    PathSample found = samples.at[THREAD_INDEX + path * count];
    if (found.direction == PACKED_ZERO) continue;
    // Directions were drawn by their cosine. The floor under it biases only how the light leans, never how much it is.
    vec3 direction = unpack_direction(found.direction);
    float cosine = dot(direction, normal);
    vec3 lean = normal + (direction - normal * cosine) / max(cosine, 0.4);
    float share = 1.0 / ++probe.paths;
    probe.light += (outerProduct(lean, found.light) - probe.light) * share;
    probe.sky += (found.sky - probe.sky) * share;
  }
  write_probe(probes, int(THREAD_INDEX), probe);
}
