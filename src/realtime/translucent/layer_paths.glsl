// With bounce light, a pixel follows two paths from its layers: one that the nearest reflects, and one that the first
// volume refracts. That one also finds whatever layers lie behind.
#ifndef RUSHLIGHT_REALTIME_TRANSLUCENT_LAYER_PATHS_GLSL
#define RUSHLIGHT_REALTIME_TRANSLUCENT_LAYER_PATHS_GLSL

#include "realtime/packed_light.glsl"
#include "realtime/view.h"

const uint REFLECTED_PATH = 0u, REFRACTED_PATH = 1u;  // A dispersive volume has one for each channel.

uint place_of_path(View view, ivec2 pixel, uint path) {
  return (path * uint(view.size.y) + uint(pixel.y)) * uint(view.size.x) + uint(pixel.x);
}

struct LayerPaths {
  vec3 refraction_weight;  // 0 if there is no such path.
  float reflected_share;   // Of the nearest layer's outermost lobe.
  vec3 ambient;            // The cache's light on the nearest layer.
  bool has_ambient;
};

uvec4 pack_layer_paths(LayerPaths paths) {
  return uvec4(pack_light(paths.refraction_weight, to_spare_bits(paths.reflected_share)),
               pack_light(paths.ambient, uint(paths.has_ambient)));
}

LayerPaths unpack_layer_paths(uvec4 words) {
  return LayerPaths(unpack_light(words.xy), from_spare_bits(spare_bits(words.xy)), unpack_light(words.zw),
                    spare_bits(words.zw) != 0u);
}

#endif
