#version 460
// Turns each pixel's triangle into a surface, and starts its light with what it emits.
#include "realtime/surfaces/hit_motion.glsl"
#include "realtime/surfaces/packed_surface.glsl"
#include "realtime/surfaces/ray_offsets.glsl"
#include "realtime/visibility/visibility.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

VARIANT(1) bool is_jittered = false;
VARIANT(2) bool has_motion = false;

ARGUMENTS {
  World world;
  Visibility visibility;
  View view;
  View before;
  uint frame;
  float emission_scale;
  uint has_masked_lights;
};

OUTPUT(r32f) writeonly image2D depths;
OUTPUT(rgba32ui) writeonly uimage2D materials;
OUTPUT(r32ui) writeonly uimage2D face_normals;
OUTPUT(r32ui) writeonly uimage2D ray_offsets;
OUTPUT(rg32ui) writeonly uimage2DArray extra_layers;
OUTPUT(rgba32f) writeonly image2D light;
OUTPUT(rgba16f) writeonly image2D motions;
OUTPUT(r32ui) writeonly uimage2D instances;
OUTPUT(r32ui) writeonly uimage2D object_layers;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, view.size))) return;
  Visible visible = visible_at(visibility, pixel);
  if (visible.depth == 0.0) {
    imageStore(depths, pixel, vec4(NO_SURFACE));
    if (has_motion) imageStore(motions, pixel, background_motion(view, before, vec2(pixel) + 0.5));
    return;
  }
  Hit hit = find_hit(world, view, visible.triangle_id, vec2(pixel) + 0.5);
  if (has_motion) {
    imageStore(motions, pixel, motion_of(world, view, before, frame, hit, vec2(pixel) + 0.5));
    imageStore(instances, pixel, uvec4(hit.triangle.instance_slot));
  }
  if (is_jittered) hit = as_jittered(hit);
  MaterialSample sampled = material_at(world, hit);
  Surface surface = resolve_surface(world, view, hit, sampled);
  imageStore(depths, pixel, vec4(hit.depth));
  imageStore(materials, pixel, pack_material(surface));
  imageStore(face_normals, pixel, uvec4(pack_direction(surface.face_normal)));
  imageStore(ray_offsets, pixel, uvec4(pack_ray_offsets(world, view, hit, surface)));
  if (has_masked_lights != 0u) imageStore(object_layers, pixel, uvec4(surface.object_layers));
  if (has_extra_layers(surface.bsdf.layers)) {
    PackedLayers words = pack_extra_layers(surface.bsdf.layers);
    [[unroll]] for (int texel = 0; texel < EXTRA_LAYER_TEXELS; ++texel) {
      imageStore(extra_layers, ivec3(pixel, texel), words.texels[texel].xyxy);
    }
  }
  imageStore(light, pixel, vec4(emitted_light(sampled, surface, emission_scale), 1.0));
}
