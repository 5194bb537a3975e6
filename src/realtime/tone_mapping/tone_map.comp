#version 460
#include "gpu_scene/backdrop/mattes.glsl"
#include "optics/night_vision.h"

layout(local_size_x = 16, local_size_y = 8) in;

VARIANT(0) uint curve = TONE_NEUTRAL;
VARIANT(1) bool has_unlit = false;
VARIANT(2) bool has_mattes = false;

ARGUMENTS {
  FloatsIn exposure;  // For each layer.
  MattesIn mattes;
  float compensation;
  float bloom_share;
  Backdrop backdrop;
  uint has_night_vision;
};

IMAGE texture2DArray light;
IMAGE texture2DArray bloom;
IMAGE texture2DArray unlit;
OUTPUT(rgba8) writeonly image2DArray picture;

void main() {
  ivec3 texel = ivec3(gl_GlobalInvocationID);
  ivec2 pixel = texel.xy;
  if (any(greaterThanEqual(pixel, imageSize(picture).xy))) return;
  vec4 seen = texelFetch(light, texel, 0);
  vec4 own = has_unlit ? texelFetch(unlit, texel, 0) : vec4(0.0);
  if (bloom_share > 0.0) {
    // Glare has no place on a transparent background, so it leaves the outline as it is. So it does what is unlit.
    vec4 glare = textureLod(sampler2DArray(bloom, linear_clamp),
                            vec3((vec2(pixel) + 0.5) / vec2(imageSize(picture).xy), texel.z), 0.0);
    seen.rgb = mix(seen.rgb, glare.rgb * (max(seen.a - own.a, 0.0) / max(glare.a, 1e-3)), bloom_share);
  }
  if (has_night_vision != 0u) seen = with_night_vision(seen);
  float scale = exposure.at[texel.z] * compensation;
  vec4 developed = has_mattes ? develop_over_backdrop(seen, own, mattes.at[pixel.y * imageSize(picture).x + pixel.x],
                                                      backdrop, scale, curve, uvec2(pixel))
                              : develop_pixel(seen, own, scale, curve, uvec2(pixel));
  imageStore(picture, texel, developed / 255.0);
}
