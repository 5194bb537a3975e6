#version 460
// Gives each reflected ray the light of what it found, with alpha for the share that it did; or -1 where there is none.
#include "optics/color.h"
#include "realtime/blur/light_pyramid.glsl"
#include "realtime/paths/path_lists.glsl"
#include "realtime/reflections/emitter_highlights.glsl"
#include "realtime/reflections/screen_hit.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

VARIANT(0) bool has_emitters = false;

ARGUMENTS {
  LightTree tree;
  QuadsIn path_ends;
  View view;
  uint has_paths;
};

IMAGE utexture2D hits;
IMAGE utexture2D gathered_lobes;  // See ambient.glsl.
IMAGE texture2D depths;
IMAGE texture2D glow;
IMAGE texture2D found_glow;
IMAGE texture2D light;
IMAGE texture2D light_pyramid;
OUTPUT(rgba32f) writeonly image2D rays;

// Without bounce light rough lobes have rays too, and a spark that one in a thousand finds would only be noise.
vec3 clamp_firefly(vec3 light, float roughness) {
  const float mirror_roughness = 0.05;  // Below it, neighbouring rays find the same sparks, and they are the picture.
  const float ceiling = 0.6;            // Times the picture's mean, over alpha: a narrower lobe may keep more.
  if (roughness < mirror_roughness || has_paths != 0u) return light;
  float mean = luminance(textureLod(sampler2D(light_pyramid, linear_clamp), vec2(0.5), 16.0).rgb);
  return light * min(max(mean, 1e-20) * ceiling / square(roughness) / max(luminance(light), 1e-20), 1.0);
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, view.size))) return;
  ScreenHit hit = unpack_screen_hit(texelFetch(hits, pixel, 0).xy);
  vec4 found = vec4(vec3(0.0), hit.has_ray ? 0.0 : -1.0);
  if (hit.has_hit) {
    vec3 seen = read_blurred(light, light_pyramid, vec2(hit.pixel) + 0.5, hit.width).rgb;
    found = vec4(clamp_firefly(seen, hit.roughness), 1.0);
    // An emitter needs no clamp: what would be a spark is sampled instead.
    vec4 emitted = has_emitters ? texelFetch(glow, hit.pixel, 0) : vec4(0.0);
    if (emitted.a > 0.0) {
      vec3 position = position_at(view, vec2(pixel) + 0.5, texelFetch(depths, pixel, 0).x);
      found.rgb += emitted.rgb * reflected_highlight_share(split_highlights(tree, position, hit.roughness), emitted.a);
    }
    found *= share_of(view, pixel, hit);
  }
  if (has_emitters && hit.seeks_glow) found.rgb += texelFetch(found_glow, pixel, 0).rgb * (1.0 - found.a);
  if (hit.goes_on) {
    PathEnd end = read_path_end(path_ends, uint(pixel.y * view.size.x + pixel.x));
    if (has_emitters && end.glow != vec3(0.0)) {
      vec3 position = position_at(view, vec2(pixel) + 0.5, texelFetch(depths, pixel, 0).x);
      end.light +=
          end.glow * reflected_highlight_share(split_highlights(tree, position, hit.roughness), end.inverse_luminance);
    }
    end.light += end.remainder * unpack_light(texelFetch(gathered_lobes, pixel, 0).xy);
    if (end.is_finished) found = vec4(found.rgb + end.light * (1.0 - found.a), 1.0);
  }
  imageStore(rays, pixel, found);
}
