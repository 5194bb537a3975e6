#version 460
// Takes the light tree's emission out of the picture while it is reflected, since rays may give only a share of that.
#include "gpu_scene/lights/light_tree_walk.glsl"
#include "gpu_scene/world.glsl"
#include "realtime/visibility/visibility.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

ARGUMENTS {
  World world;
  LightTree tree;
  Visibility visibility;
  float emission_scale;
};

OUTPUT(rgba32f) image2D light;
OUTPUT(rgba32f) writeonly image2D glow;  // With the inverse luminance in alpha.

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(glow)))) return;
  Visible visible = visible_at(visibility, pixel);
  vec4 taken = vec4(0.0);
  if (visible.depth != 0.0) {
    uint slot = world.owners.at[visible.triangle_id / MESHLET_SIZE];
    if (is_in_light_tree(tree, slot)) {
      uint material = world.instances.at[slot].material;
      if ((world.materials.at[material].factors.flags & MATERIAL_UNLIT) == 0u) {
        vec4 emitted = imageLoad(light, pixel);
        taken = vec4(emitted.rgb, inverse_luminance_of(world.materials.at[material].factors.emission * emission_scale));
        imageStore(light, pixel, vec4(vec3(0.0), emitted.a));
      }
    }
  }
  imageStore(glow, pixel, taken);
}
