// What the passes that filter the environment share.
#ifndef RUSHLIGHT_REALTIME_ENVIRONMENT_CUBE_GLSL
#define RUSHLIGHT_REALTIME_ENVIRONMENT_CUBE_GLSL

#include "gpu/pass.glsl"
#include "optics/equirectangular.h"
#include "realtime/environment/sky.h"

// `uv` runs from 0 to 1 over a face. The result lies on the cube from -1 to 1.
vec3 point_on_cube(vec2 uv, uint face) {
  vec2 p = uv * 2.0 - 1.0;
  float side = face % 2u == 0u ? 1.0 : -1.0;
  return face < 2u   ? vec3(side, -p.y, -side * p.x)
         : face < 4u ? vec3(p.x, side, side * p.y)
                     : vec3(side * p.x, -p.y, side);
}

vec3 read_equirectangular(texture2D map, vec3 direction) {
  vec2 uv = direction_to_equirectangular(direction);
  float margin = 0.5 / float(textureSize(map, 0).y);
  return textureLod(sampler2D(map, linear_repeat), vec2(uv.x, clamp(uv.y, margin, 1.0 - margin)), 0.0).rgb;
}

float roughness_of_level(float level) {
  return 1.0 - sqrt(max(1.0 - level / LAST_GLOSSY_LEVEL, 0.0));
}

#endif
