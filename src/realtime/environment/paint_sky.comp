#version 460
// The map of a clear sky, as ClearSky::luminance() gives it to the ray tracers.
#include "gpu/pass.glsl"
#include "optics/equirectangular.h"
#include "optics/sky.h"

layout(local_size_x = 8, local_size_y = 8) in;

BUFFER(SkyLights, SkyLight, 4);

ARGUMENTS {
  SkyLightsIn lights;
  SkyBase base;
  uint light_count;
};

OUTPUT(rgba32f) writeonly image2D map;

void main() {
  ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(texel, imageSize(map)))) return;
  vec3 direction = normalize(equirectangular_to_direction((vec2(texel) + 0.5) / vec2(imageSize(map))));
  vec3 sum = unlit_sky(base, direction);
  for (uint index = 0u; index < light_count; ++index) sum += lit_air(base, lights.at[index], direction);
  imageStore(map, texel, vec4(sum, 1.0));
}
