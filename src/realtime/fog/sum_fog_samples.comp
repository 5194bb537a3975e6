#version 460
// Adds up what the shadow rays left of each cell's samples.
#include "optics/color.h"
#include "realtime/fog/fog_samples.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  Fog fog;
  QuadsIn samples;
  WordsIn results;
  LightTilesOut tiles;
  View view;
  FogPass pass;
};

// Of the suns and the listed lamps, and the ray's metres.
OUTPUT(rgba32f) image2D sharp_light;
// Of the other lamps, over the ray's opacity, and its metres.
OUTPUT(rgba32f) image2D broad_light;
// All luminance times the share of the ray, its square and 1; and the sharp luminance of lights that have changed.
OUTPUT(rgba32f) image2D sums;

void main() {
  ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
  ivec2 counts = cell_counts(fog, view);
  if (any(greaterThanEqual(cell, counts))) return;
  uint tile = tile_of(fog, view, cell);
  vec3 sharp = vec3(0.0);
  vec3 broad = vec3(0.0);
  vec4 moments = vec4(0.0);
  for (uint number = 0u; number < pass.sun_rays + pass.lamp_rays; ++number) {
    uint index = sample_index(counts, cell, number);
    uvec4 words = samples.at[index];
    vec3 light = uintBitsToFloat(words.rgb) * unpack_transmittance(results.at[index]) / float(pass.count);
    count_ray(tiles, tile, words.a & NO_ENTRY, light != vec3(0.0));
    bool is_unlisted = (words.a & IS_UNLISTED) != 0u;
    sharp += is_unlisted ? vec3(0.0) : light;
    broad += is_unlisted ? light : vec3(0.0);
    float share = unpackHalf2x16(words.a).y;
    moments +=
        luminance(light) * vec4(share, share * share, 1.0, (words.a & (IS_UNLISTED | HAS_CHANGED)) == HAS_CHANGED);
  }
  ivec2 pixel = pixel_of(fog, view, cell);
  FogRay ray = fog_ray(fog, view, pixel, depth_at(pixel));
  broad /= max(opacity_of(fog, ray), 1e-9);
  if (pass.number > 0u) {
    sharp += imageLoad(sharp_light, cell).rgb;
    broad += imageLoad(broad_light, cell).rgb;
    moments += imageLoad(sums, cell);
  }
  imageStore(sharp_light, cell, vec4(sharp, ray.metres));
  imageStore(broad_light, cell, vec4(broad, ray.metres));
  imageStore(sums, cell, moments);
}
