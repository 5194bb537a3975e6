#version 460
// A group sums the light that a square of the map reflects into one patch.
#include "gpu_scene/lights/lights.glsl"
#include "optics/color.h"
#include "realtime/reflective_shadows/patches.h"
#include "realtime/surfaces/resolve.glsl"
#include "realtime/visibility/visibility.glsl"

layout(local_size_x = PATCH_TEXELS, local_size_y = PATCH_TEXELS) in;

BUFFER(LitPatches, LitPatch, 16);

ARGUMENTS {
  World world;
  Visibility visibility;
  Lights lights;
  LitPatchesOut patches;
  View view;  // The light's.
  vec3 light_position;
  vec3 strength;
  uint slot;
};

shared LitPatch texels[PATCH_TEXELS * PATCH_TEXELS];

LitPatch texel_patch(ivec2 texel) {
  Visible visible = visible_at(visibility, texel);
  if (visible.depth == 0.0) return LitPatch(vec4(0.0), vec4(0.0), vec4(0.0));
  Hit hit = find_hit(world, view, visible.triangle_id, vec2(texel) + 0.5);
  MaterialSample sampled =
      sample_maps(world, hit.triangle, mat3(hit.weights, hit.weights_dx, hit.weights_dy), 1u << MAP_BASE_COLOR);
  vec3 away = -direction_to_eye(view, hit.position);
  float across = square(pixel_size_at(view, hit.depth)) * dot(away, view.axes[2]);
  vec3 lux = strength;
  if (view.orthographic == 0u) {
    lux *= spot_filter(lights, slot, LIGHT_SPOT, away) *
           distance_falloff(dot(hit.position, hit.position), lights.placed.at[slot].inverse_range_squared);
  }
  float cosine = dot(hit.face_normal, away);
  vec3 flux = is_unlit(sampled) ? vec3(0.0) : lux * across * sampled.factors.base_color.rgb / (PI * PI);
  float area = across / max(abs(cosine), 0.1) * float(PATCH_TEXELS * PATCH_TEXELS);
  return LitPatch(vec4(hit.position + light_position, area / PI), vec4(-sign(cosine) * hit.face_normal, 0.0),
                  vec4(flux, luminance(flux)));
}

void main() {
  texels[gl_LocalInvocationIndex] = texel_patch(ivec2(gl_GlobalInvocationID.xy));
  barrier();
  if (gl_LocalInvocationIndex != 0u) return;
  LitPatch sum = LitPatch(vec4(0.0), vec4(0.0), vec4(0.0));
  for (int i = 0; i < texels.length(); ++i) {
    sum = LitPatch(sum.disc + texels[i].disc * texels[i].flux.w, sum.normal + texels[i].normal * texels[i].flux.w,
                   sum.flux + texels[i].flux);
  }
  sum.disc /= max(sum.flux.w, 1e-30);
  sum.normal /= max(sum.flux.w, 1e-30);
  // One that straddles an edge floats between two surfaces, and is blurred by as much.
  float spread = 0.0;
  for (int i = 0; i < texels.length(); ++i)
    spread += square(distance(texels[i].disc.xyz, sum.disc.xyz)) * texels[i].flux.w;
  sum.disc.w = max(max(sum.disc.w, 2.0 * spread / max(sum.flux.w, 1e-30)), 1e-12);
  patches.at[gl_WorkGroupID.y * PATCHES_ACROSS + gl_WorkGroupID.x] = sum;
}
