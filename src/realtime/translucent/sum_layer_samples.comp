#version 460
// Adds up what the shadow rays left of each pixel's samples. Highlights need no filter, and go straight to the light.
#include "realtime/translucent/layer_samples.glsl"
#include "realtime/translucent/layers.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  Layers layers;
  QuadsIn samples;
  WordsIn results;
  LightTilesOut tiles;
  View view;
  LayerPass pass;
  float highlight_share;
};

OUTPUT(rgba32f) image2D rough_light;  // And how noisy it is.
OUTPUT(rgba32f) image2D light;

void main() {
  ivec2 pixel;
  if (!find_pixel(view, pass, pixel) || first_layer(layers, pixel) == ABSENT) return;
  uint tile = tile_of(view, pixel);
  vec4 rough = pass.number > 0u ? imageLoad(rough_light, pixel) : vec4(0.0);
  [[unroll]] for (uint ray = 0u; ray < RAYS_FOR_LAYERS; ++ray) {
    uint index = sample_index(view, pass, pixel, ray);
    uvec4 words = samples.at[index];
    vec3 found = uintBitsToFloat(words.rgb) * unpack_transmittance(results.at[index]);
    count_ray(tiles, tile, words.a & 0xffffu, found != vec3(0.0));
    if (ray != HIGHLIGHT_RAY) {
      rough = vec4(rough.rgb + found / float(pass.count), max(rough.a, unpackHalf2x16(words.a).y));
    } else if (found != vec3(0.0)) {
      imageStore(light, pixel, imageLoad(light, pixel) + vec4(found * highlight_share, 0.0));
    }
  }
  imageStore(rough_light, pixel, rough);
}
