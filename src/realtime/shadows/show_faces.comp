#version 460
// Colours each surface by the maps that shadow it.
#include "gpu_scene/lights/lights.glsl"
#include "realtime/shadows/shadows.glsl"
#include "realtime/surfaces/surfaces.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

VARIANT(0) bool shows_cascades = false;

ARGUMENTS {
  Lights lights;
  Shadows shadows;
  View view;
};

OUTPUT(rgba32f) writeonly image2D colors;

vec3 hue(uint number) {
  return 0.5 + 0.5 * cos(2.0 * PI * (0.382 * float(number) - vec3(0.0, 1.0, 2.0) / 3.0));
}

vec3 color_at(vec3 position) {
  uint redrawn = 0u;
  for (uint sun = 0u; sun < lights.suns.count; ++sun) {
    uint first = lights.suns.at[sun].slot;
    if (!has_cascades(shadows, first)) continue;
    uint index = first;
    float share = find_cascade(shadows, view, position, index);
    vec3 next = shadows.cascades.at[index].is_last != 0u ? vec3(0.2) : hue(index - first + 1u);
    if (shows_cascades) return mix(next, hue(index - first), share);
    redrawn |= shadows.cascades.at[index].redrawn;
  }
  for (uint index = 0u; has_maps(shadows, index) && !shows_cascades; ++index) {
    PlacedLamp lamp = lights.placed.at[index];
    vec3 offset = position - lamp.position;
    if (lamp.strength == vec3(0.0) || dot(offset, offset) * lamp.inverse_range_squared > 1.0) continue;
    Receiver receiver = lamp_receiver(shadows, index, lamp.position, position, vec3(0.0), false);
    if (max(abs(receiver.uv.x), abs(receiver.uv.y)) > 1.0) continue;
    redrawn |= shadows.lamps.at[index].redrawn >> 2u * receiver.face & 3u;
  }
  return (redrawn & 1u) != 0u ? vec3(1.0, 0.05, 0.02) : redrawn != 0u ? vec3(0.05, 0.9, 0.1) : vec3(0.2);
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, view.size))) return;
  vec3 color = vec3(0.0);
  if (depth_at(pixel) != NO_SURFACE) {
    Surface surface = surface_at(view, pixel, depth_at(pixel));
    color = color_at(surface.position) * (0.3 + 0.7 * abs(dot(surface.bsdf.normal, surface.bsdf.to_eye)));
  }
  imageStore(colors, pixel, vec4(color, 1.0));
}
