#version 460
// Shares rays among neighbours, more widely the rougher they are, and swaps what they found for the ambient light.
#include "realtime/noise.glsl"
#include "realtime/reflections/lobe.glsl"
#include "realtime/shading/ambient.glsl"
#include "realtime/surfaces/neighbours.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

VARIANT(0) bool has_emitters = false;
VARIANT(1) bool has_paths = false;

ARGUMENTS {
  View view;
  SkyFactors sky;
  int taps;
};

IMAGE texture2D rays;
IMAGE texture2D glow;                           // What was set aside, and now comes back.
OUTPUT(rgba32f) writeonly image2D reflections;  // One texel if nobody looks at it.
OUTPUT(rgba32f) image2D light;

// The filter's radius, in picture heights, grows with the lobe until its few taps would lie too far apart.
const float RADIUS_PER_ALPHA = 0.12, WIDEST_RADIUS = 0.01;
const float MIN_RADIUS_PIXELS = 3.0;  // It reaches the rays of the neighbouring squares.
// A neighbour's ray serves less as its lobe differs: in roughness, and in the cosine between the normals.
const float ROUGHNESS_TOLERANCE = 0.2, MIN_NORMAL_TOLERANCE = 2e-3;
const float MIN_TAP_WEIGHT = 0.02;  // Where no neighbour is alike, any on the same plane is better than none.

vec4 gather_rays(ivec2 pixel, float depth, TracedLobe traced) {
  vec4 own = texelFetch(rays, pixel, 0);
  if (traced.roughness < SHARP_ROUGHNESS && own.a >= 0.0) return own;
  float alpha = square(traced.roughness);
  float radius = max(min(RADIUS_PER_ALPHA * alpha, WIDEST_RADIUS) * float(view.size.y), MIN_RADIUS_PIXELS);
  Neighbourhood around = neighbourhood_of(view, pixel, depth, 0.5 * radius + 1.0);
  vec2 noise = noise_at(view, pixel.yx);
  vec2 direction = unit_at(2.0 * PI * noise.x);
  vec4 sum = vec4(0.0);
  float total = 1e-4;
  for (int tap = 0; tap < taps; ++tap) {
    vec2 offset = direction * (tap == 0 ? 0.0 : radius * sqrt((float(tap) + noise.y) / float(taps)));
    direction = turned(direction, unit_at(GOLDEN_ANGLE));
    ivec2 other = traced_pixel(view, max(pixel + ivec2(round(offset)), 0) / 2);
    vec4 ray = texelFetch(rays, other, 0);
    TracedLobe theirs = traced_lobe(surface_at(view, other, depth), has_paths);
    float alike =
        saturate(1.0 - abs(theirs.roughness - traced.roughness) / ROUGHNESS_TOLERANCE) *
        saturate(1.0 - (1.0 - dot(theirs.normal, traced.normal)) / (2.0 * alpha * alpha + MIN_NORMAL_TOLERANCE));
    float weight = ray.a < 0.0 ? 0.0 : plane_weight(around, other) * (alike + MIN_TAP_WEIGHT);
    sum += weight * ray;
    total += weight;
  }
  return sum / total;
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, view.size))) return;
  float depth = depth_at(pixel);
  vec4 found = vec4(0.0);
  if (depth != NO_SURFACE) {
    Surface surface = surface_at(view, pixel, depth);
    TracedLobe traced = traced_lobe(surface, has_paths);
    if (traced.share > 0.0) found = gather_rays(pixel, depth, traced) * traced.share;
    vec3 emitted = has_emitters ? texelFetch(glow, pixel, 0).rgb : vec3(0.0);
    if (found != vec4(0.0) || emitted != vec3(0.0)) {
      // With paths, nothing has stood in for this share of the lobe.
      vec3 replaced = has_paths ? vec3(0.0)
                                : found.a * reflected_ambient(sky, surface, traced.lobe, indirect_light_at(pixel),
                                                              ambient_visibility_at(pixel));
      vec4 sum = imageLoad(light, pixel);
      sum.rgb += lobe_albedo(surface.bsdf, traced.lobe) * (found.rgb - replaced);
      imageStore(light, pixel, max(sum, 0.0) + vec4(emitted, 0.0));
    }
  }
  if (imageSize(reflections) != view.size) return;
  if (has_paths && depth != NO_SURFACE) {
    Bsdf bsdf = surface_at(view, pixel, depth).bsdf;
    found.rgb += gathered_share(bsdf, top_glossy_lobe(bsdf)) * unpack_light(texelFetch(gathered_lobes, pixel, 0).zw);
  }
  imageStore(reflections, pixel, vec4(found.rgb, 1.0));
}
