#version 460
// Gives each pixel the light of the probes round it that are on its surface.
#include "realtime/reflective_shadows/probes.glsl"
#include "realtime/surfaces/surfaces.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  ProbesIn probes;
  View view;
  ProbeGrid grid;
  uint adds;  // To light that was gathered.
};

OUTPUT(rgba32f) image2D indirect_light;

// How far a probe's light holds for a point: on the same plane, and facing the same way. `slack` is in metres.
float neighbour_weight(Probe probe, vec3 position, vec3 normal, float slack) {
  vec3 apart = probe.position - position;
  float facing = square(square(saturate(dot(unpack_direction(probe.normal), normal))));
  return facing * saturate(1.0 - abs(dot(apart, normal)) / (0.3 * length(apart) + slack));
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, view.size))) return;
  float depth = depth_at(pixel);
  vec3 light = vec3(0.0);
  float total = 0.0;
  if (depth != NO_SURFACE) {
    Surface surface = surface_at(view, pixel, depth);
    float slack = pixel_size_at(view, depth);
    vec2 center = (vec2(pixel) + 0.5) / float(grid.spacing) - 0.5;
    [[unroll]] for (int i = 0; i < 9; ++i) {
      ivec2 cell = pixel / grid.spacing + ivec2(i % 3, i / 3) - 1;
      Probe probe = read_probe(probes, probe_index(grid, cell));
      if (probe.normal == PACKED_ZERO) continue;
      vec2 tent = 1.5 - abs(vec2(cell) - center);
      // Where none is on the surface, the nearest will do.
      float similarity = neighbour_weight(probe, surface.position, surface.face_normal, slack);
      float weight =
          tent.x * tent.y * (similarity + 0.01 * slack / (slack + distance(probe.position, surface.position)));
      // A tilted normal also faces part of what the probe could not see, which is taken to be alike.
      vec3 own = unpack_direction(probe.normal);
      vec3 level = own * probe.light;
      vec3 tilted = level + min(2.0 * similarity, 1.0) * (surface.bsdf.normal - own * dot(own, surface.bsdf.normal)) *
                                probe.light;
      light += weight * max(tilted, min(level, 0.0));
      total += weight;
    }
  }
  vec4 gathered = adds != 0u ? imageLoad(indirect_light, pixel) : vec4(0.0, 0.0, 0.0, 1.0);
  imageStore(indirect_light, pixel, gathered + vec4(light / max(total, 1e-30), 0.0));
}
