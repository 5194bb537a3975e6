#version 460
// A thread follows one path from one probe.
#include "realtime/indirect/probes.glsl"
#include "realtime/paths/paths.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  PathScene scene;
  ProbesIn probes;
  PathSamplesOut samples;
  PathRules rules;
  SkyFactors sky;
  View view;
  ProbeGrid grid;
  uint first_path;
  uint paths;
};

// Slow paths, such as those through leaves, start close together. A group takes its probes from 16 places, or else the
// pass would wait for the few groups that had nothing but those.
ivec2 own_cell() {
  uvec2 tiles = (uvec2(grid.size) + gl_WorkGroupSize.xy - 1u) / gl_WorkGroupSize.xy;
  uint groups = tiles.x * tiles.y;
  uint group =
      (gl_WorkGroupID.y * tiles.x + gl_WorkGroupID.x + gl_LocalInvocationIndex / 4u * (groups / 16u + 1u)) % groups;
  return ivec2(uvec2(group % tiles.x, group / tiles.x) * gl_WorkGroupSize.xy + gl_LocalInvocationID.xy);
}

void main() {
  ivec2 cell = own_cell();
  if (any(greaterThanEqual(cell, grid.size))) return;
  int index = probe_index(grid, cell);
  vec3 position = read_probe(probes, index).position;
  vec3 normal = unpack_direction(read_probe(probes, index).normal);
  if (normal == vec3(0.0)) return;

  // Each probe runs through the R2 sequence, from a start of its own.
  uint path = first_path + gl_GlobalInvocationID.z;
  uint seed = uint(index);
  vec2 random = fract(random_triple(seed).xy + vec2(path * uvec2(3242174889u, 2447445414u)) * exp2(-32.0));
  vec3 direction = cosine_direction(normal, random);
  // The rasteriser's point can lie a hair inside the next wall.
  float pixel_size = pixel_size_at(view, dot(position, view.axes[2]));
  vec3 origin =
      clear_of_surface(position + direction_to_eye(view, position) * (0.25 * pixel_size), normal, 1e3 * pixel_size);
  seed += path * 0x9e3779b9u;
  // Each layer of a dispatch has one stratum of the roulette, so its paths end together and few threads wait.
  float roulette = (float(gl_GlobalInvocationID.z) + random_triple(seed).x) / float(paths);
  PathLight found =
      trace_path(scene, rules, sky, ray_to(origin, direction, 1e30), RAY_OPAQUE_CASTERS, 0.1, roulette, seed);
  vec3 aimed_at = glossy_sky(sky, direction, SKY_ROUGHNESS);
  float sky_light = luminance(aimed_at) + 1e-20;
  // A pixel takes its share of the whole sky, whose hue is not that of the part in sight.
  vec3 whole = diffuse_sky(sky, normal);
  if (found.escaped) found.light += aimed_at - whole * (luminance(aimed_at) / max(luminance(whole), 1e-20));
  samples.at[index + grid.size.x * grid.size.y * int(gl_GlobalInvocationID.z)] = PathSample(
      found.light, found.is_finished ? pack_direction(direction) : PACKED_ZERO, sky_light * vec2(found.escaped, 1.0));
}
