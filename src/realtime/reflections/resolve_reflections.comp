#version 460
// Shares rays among neighbours, more widely the rougher they are, and swaps what they found for the ambient light.
#include "realtime/noise.glsl"
#include "realtime/reflections/lobe.glsl"
#include "realtime/shading/ambient.glsl"
#include "realtime/surfaces/neighbours.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  View view;
  SkyFactors sky;
  int taps;
};

IMAGE texture2D rays;
OUTPUT(rgba32f) writeonly image2D reflections;  // One texel if nobody looks at it.
OUTPUT(rgba32f) image2D light;

vec4 gather_rays(ivec2 pixel, float depth, Lobe lobe) {
  vec4 own = texelFetch(rays, pixel, 0);
  if (lobe.roughness < SHARP_ROUGHNESS && own.a >= 0.0) return own;
  float alpha = square(lobe.roughness);
  float radius = max(min(0.12 * alpha, 0.01) * float(view.size.y), 3.0);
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
    Lobe theirs = traced_lobe(surface_at(view, other, depth));
    float alike = saturate(1.0 - 5.0 * abs(theirs.roughness - lobe.roughness)) *
                  saturate(1.0 - (1.0 - dot(theirs.normal, lobe.normal)) / (2.0 * alpha * alpha + 2e-3));
    float weight = ray.a < 0.0 ? 0.0 : plane_weight(around, other) * (alike + 0.02);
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
    Lobe lobe = traced_lobe(surface);
    bool coated = surface.clearcoat_share > 0.0;
    if (lobe.share > 0.0) found = gather_rays(pixel, depth, lobe) * lobe.share;
    if (found.a > 0.0) {
      Albedos albedos = albedos_of(surface);
      vec3 replaced = found.a * reflected_ambient(sky, surface, lobe.normal, lobe.roughness, indirect_light_at(pixel),
                                                  ambient_visibility_at(pixel));
      vec4 sum = imageLoad(light, pixel);
      sum.rgb += (coated ? vec3(albedos.clearcoat) : albedos.specular) * (found.rgb - replaced);
      imageStore(light, pixel, max(sum, 0.0));
    }
  }
  if (imageSize(reflections) == view.size) imageStore(reflections, pixel, vec4(found.rgb, 1.0));
}
