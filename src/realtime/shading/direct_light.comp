#version 460
#include "realtime/shading/direct.glsl"
#include "realtime/sun_rays/sun_rays.glsl"
#include "realtime/surfaces/surfaces.glsl"

layout(local_size_x = 8, local_size_y = 16) in;

VARIANT(5) bool uses_cascades = false;

ARGUMENTS {
  Lights lights;
  Clusters clusters;
  Shadows shadows;
  Fog fog;
  WordsIn sun_rays;
  View view;
  uint suns_with_rays;
};

OUTPUT(rgba32f) image2D light;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, view.size))) return;
  float depth = depth_at(pixel);
  if (depth == NO_SURFACE) return;
  Surface surface = surface_at(view, pixel, depth);
  surface.bsdf.layers.diffuse_transmission_color = vec3(0.0);  // See backlight.comp.
  vec2 noise = noise_at(view, pixel);
  vec3 direct = light_of_batch(lights, clusters, shadows, fog, pixel, surface, noise);
  for (uint index = 0u; index < suns_of_batch(lights, clusters); ++index) {
    Sun sun = lights.suns.at[index];
    vec3 sunlight = sun.source.strength * evaluate_bsdf(surface.bsdf, -sun.source.direction);
    if (sunlight == vec3(0.0) || overlooks(sun.source.unseen_layers, surface.object_layers)) continue;
    uint result = index < suns_with_rays ? sun_ray_result(sun_rays, view, index, pixel) : NO_SUN_RAY;
    if (result != NO_SUN_RAY) {
      sunlight *= unpack_transmittance(result);
    } else if (uses_cascades) {
      sunlight *= cascades_shadow(shadows, view, sun, surface, noise);
    } else if (index < suns_with_rays) {
      continue;  // It grazes the surface so closely that the two passes rounded differently.
    }
    direct += sunlight;
  }
  imageStore(light, pixel, imageLoad(light, pixel) + vec4(direct, 0.0));
}
