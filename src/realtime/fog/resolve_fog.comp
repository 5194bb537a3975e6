#version 460
// Filters the traced light over cells and frames, and adds it to the rest of what the fog scatters. The light of suns
// and listed lamps is smoothed only as much as that of lights with maps. That of the many others is blurred widely.
#include "realtime/fog/cells.glsl"
#include "realtime/surfaces/surfaces.glsl"
#include "realtime/tile_lights/history.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  Fog fog;
  View view;
  View before;
  int sharp_radius;
  int broad_stride;
  uint has_past;
  uint shows_history;  // The rounds of a still are averaged later, and keep one only for the frames that follow.
};

IMAGE texture2D sharp_light;  // See sum_fog_samples.comp.
IMAGE texture2D broad_light;
IMAGE texture2D sums;
IMAGE texture2D past_sharp;  // Each has its number of frames.
IMAGE texture2D past_broad;
IMAGE texture2D past_places;  // The first three of `sums`, and the ray's metres.
OUTPUT(rgba32f) writeonly image2D sharp_history;
OUTPUT(rgba32f) writeonly image2D broad_history;
OUTPUT(rgba32f) writeonly image2D place_history;
OUTPUT(rgba32f) image2D inscattered_light;
OUTPUT(rgba32f) image2D inscattering_moments;

const float SHARP_TOLERANCE = 0.2;
// Where unlisted lamps give this share of the light, no one shaft stands out, and the sharp light is smoothed twice.
const float CROWDED_SHARE = 0.1;
const float SHARP_FRAMES = 16.0, BROAD_FRAMES = 24.0;
// In standard errors, were the samples independent. Sharp ones are stratified, and have less.
const float SHARP_BAND = 1.5, BROAD_BAND = 3.0;

struct Past {
  vec4 sharp;
  vec4 broad;
  vec3 sums;
};

// Fog has no one distance, so it is followed at that from which its light comes.
Past read_past(ivec2 cell, float metres, float share_of_ray) {
  Past past = Past(vec4(0.0), vec4(0.0), vec3(0.0));
  if (has_past == 0u) return past;
  float side = float(fog.media.header.cell);
  ViewRay ray = ray_through(view, (vec2(cell) + 0.5) * side);
  vec2 place = place_before(view, before, ray.origin + normalize(ray.direction) * (metres * share_of_ray)) / side - 0.5;
  float total = 0.0;
  [[unroll]] for (int i = 0; i < 4; ++i) {
    ivec2 other = ivec2(floor(place)) + ivec2(i & 1, i >> 1);
    if (mirrored(other, imageSize(sharp_history)) != other) continue;
    vec4 places = texelFetch(past_places, other, 0);
    vec2 tent = max(1.0 - abs(vec2(other) - place), 1e-3);
    float weight = tent.x * tent.y * distance_weight(places.a, metres, SHARP_TOLERANCE);
    past.sharp += weight * texelFetch(past_sharp, other, 0);
    past.broad += weight * texelFetch(past_broad, other, 0);
    past.sums += weight * places.xyz;
    total += weight;
  }
  total = max(total, 1e-20);
  return Past(past.sharp / total, past.broad / total, past.sums / total);
}

void main() {
  ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
  ivec2 size = imageSize(sharp_history);
  if (any(greaterThanEqual(cell, size))) return;
  ivec2 pixel = pixel_of(fog, view, cell);
  FogRay ray = fog_ray(fog, view, pixel, depth_at(pixel));

  Neighbourhood box = NO_NEIGHBOURS;
  Neighbourhood tent = NO_NEIGHBOURS;
  Neighbourhood broad = NO_NEIGHBOURS;
  vec4 moments = vec4(0.0);
  for (int y = -2; y <= 2; ++y) {
    [[unroll]] for (int x = -2; x <= 2; ++x) {
      ivec2 other = mirrored(cell + ivec2(x, y), size);
      vec4 light = texelFetch(sharp_light, other, 0);
      float weight = distance_weight(light.a, ray.metres, SHARP_TOLERANCE);
      include(tent, light.rgb, weight * float((3 - abs(x)) * (3 - abs(y))));
      if (max(abs(x), abs(y)) <= sharp_radius) {
        include(box, light.rgb, weight);
        moments += weight * texelFetch(sums, other, 0);
      }
      light = texelFetch(broad_light, mirrored(cell + broad_stride * ivec2(x, y), size), 0);
      include(broad, light.rgb,
              exp(-0.3 * float(x * x + y * y)) * distance_weight(light.a, ray.metres, BROAD_TOLERANCE));
    }
  }
  moments /= max(box.weights.x, 1e-30);
  float opacity = opacity_of(fog, ray);
  float unlisted = luminance(mean_of(broad)) * opacity;
  float crowding =
      float(sharp_radius) * saturate(unlisted / max(CROWDED_SHARE * (unlisted + luminance(mean_of(tent))), 1e-30));
  vec3 sharp = mix(mean_of(box), mean_of(tent), crowding);

  Past past = read_past(cell, ray.metres, moments.z > 0.0 ? moments.x / moments.z : 0.5);
  // The light of a lamp that moves is not remembered, so it leaves no trail.
  float changed = saturate(moments.w / max(luminance(mean_of(box)), 1e-30));
  vec4 sharp_mean = blend_with_past(sharp, SHARP_BAND * error_share(box) * deviation_of(tent), past.sharp,
                                    1.0 / max(changed, 1.0 / SHARP_FRAMES));
  vec4 broad_mean =
      blend_with_past(mean_of(broad), BROAD_BAND * error_share(broad) * deviation_of(broad), past.broad, BROAD_FRAMES);
  vec3 mean_sums = mix(past.sums, moments.xyz, 1.0 / sharp_mean.a);
  imageStore(sharp_history, cell, sharp_mean);
  imageStore(broad_history, cell, broad_mean);
  imageStore(place_history, cell, vec4(mean_sums, ray.metres));

  vec3 light = shows_history != 0u ? sharp_mean.rgb + broad_mean.rgb * opacity : sharp + mean_of(broad) * opacity;
  vec3 others = imageLoad(inscattered_light, cell).rgb;
  vec4 places = imageLoad(inscattering_moments, cell);
  vec2 own_places = mean_sums.z > 1e-30 ? mean_sums.xy / mean_sums.z : vec2(1.0 / 2.0, 1.0 / 3.0);
  places.xy = mix(places.xy, own_places * vec2(ray.metres, ray.metres * ray.metres),
                  luminance(light) / max(luminance(light + others), 1e-30));
  imageStore(inscattered_light, cell, vec4(finite_light(others + light), 1.0));
  imageStore(inscattering_moments, cell, places);
}
