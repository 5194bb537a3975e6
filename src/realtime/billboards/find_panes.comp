#version 460
// What a pixel's translucent layers leave of the billboards behind them: behind the first, and behind the second.
#include "realtime/shadow_rays/shadow_rays.glsl"
#include "realtime/surfaces/packed_surface.glsl"
#include "realtime/translucent/shown_layers.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  World world;
  Layers layers;
  View view;
};
OUTPUT(rgba32ui) writeonly uimage2D panes;  // Their depths, and then the transmittances. The second has all layers'.

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, view.size))) return;
  uint head = first_layer(layers, pixel);
  vec2 depths = vec2(NO_SURFACE);
  vec3 through = vec3(1.0), through_first = through;
  Layer layer = BEFORE_ALL_LAYERS;
  for (int count = 0; count < SORTED_LAYERS; ++count) {
    layer = next_layer(layers, head, layer, false);
    if (layer.depth == 0.0) break;
    Hit hit = find_hit(world, view, layer.triangle_id, vec2(pixel) + 0.5);
    MaterialSample sampled = sample_maps(world, hit.triangle, mat3(hit.weights, hit.weights_dx, hit.weights_dy),
                                         1u << MAP_BASE_COLOR | 1u << MAP_METALLIC_ROUGHNESS | 1u << MAP_TRANSMISSION);
    vec3 glass = is_unlit(sampled) ? vec3(0.0) : shadow_transmittance(reflectance_of(sampled.factors));
    through *= mix(vec3(1.0), glass, sampled.factors.base_color.a);
    if (count == 0) through_first = through;
    depths = vec2(min(depths.x, hit.depth), count == 1 ? hit.depth : depths.y);
  }
  imageStore(panes, pixel,
             uvec4(floatBitsToUint(depths), pack_transmittance(through_first), pack_transmittance(through)));
}
