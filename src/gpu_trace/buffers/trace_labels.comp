#version 460
// What the centre of each pixel sees.
#define TRACES_RAYS
#define MORE_BUFFERS \
  FloatsOut depths;  \
  FloatsOut normals; \
  FloatsOut albedos; \
  WordsOut ids;      \
  WordsOut faults
#include "gpu_trace/camera.glsl"
#include "gpu_trace/integrators/direct_light.glsl"
#include "gpu_trace/world/visibility.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (!is_in_picture(pixel)) return;
  Ray ray = camera_ray(vec2(pixel) + 0.5);
  Layer layer = next_layer(ray, true, NO_HIT);
  float depth = 0.0;
  uint id = 0u;
  vec3 normal = vec3(0.0), albedo = vec3(0.0);
  if (layer.hit.instance != ABSENT) {
    Surface surface = surface_at(ray, layer.hit);
    ray.reach = surface.t;
    depth = surface.t + setup.camera.first_depth;
    id = world.details.at[surface.instance].label;
    normal = surface.bsdf.normal;
    albedo = surface.bsdf.base.base_color;
  }
  RayEmission emission = emission_along(state_at_camera(), ray, true);
  if (emission.lamp != ABSENT) {
    Source lamp = source_of(emission.lamp);
    depth = emission.t + setup.camera.first_depth;
    id = lamp.light.id;
    vec3 outward = direction_or(ray.origin - lamp.position + ray.direction * emission.t, vec3(0.0));
    normal = lamp.light.kind == LIGHT_SPHERE ? outward : lamp.light.direction;
    albedo = vec3(0.0);
  }
  uint place = place_of(pixel);
  depths.at[place] = depth;
  ids.at[place] = id;
  [[unroll]] for (uint axis = 0u; axis < 3u; ++axis) {
    normals.at[3u * place + axis] = normal[axis];
    albedos.at[3u * place + axis] = albedo[axis];
  }
  check_loops(faults);
}
