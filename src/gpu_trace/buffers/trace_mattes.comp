#version 460
// Adds a range of samples to each pixel's matte, as trace/buffers/mattes.cpp does.
#include "gpu_scene/backdrop/mattes.glsl"
#define TRACES_RAYS
#define MORE_BUFFERS       \
  WordsOut faults;         \
  GroundDarkness darkness; \
  MattesOut mattes
#define MORE_CONSTANTS \
  GroundView ground;   \
  uint first;          \
  uint end
#include "gpu_trace/camera.glsl"
#include "gpu_trace/integrators/path_state.glsl"
#include "gpu_trace/world/visibility.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

// It leaves `ray` as the last part of the way.
MatteRay follow_to_backdrop(inout Ray ray, Sampler numbers) {
  MatteRay way = matte_ray_at_camera();
  PathState state = state_at_camera();
  RayHit passed = NO_HIT;
  for (uint count = 0u; count < MOST_MATTE_SURFACES && way.through != vec3(0.0); ++count) {
    Layer layer = next_layer(ray, state.history.from_camera, passed);
    if (layer.hit.instance == ABSENT) return way;
    if ((world.instances.at[layer.hit.instance].flags & TRANSLUCENT) == 0u) break;
    Surface surface = surface_at(ray, layer.hit);
    bool is_glass = prepare_to_scatter(state, surface).of[LOBE_TRANSMISSION] > 0.0;
    way.through *= volume_transmittance(
        state, surface, Ray(ray.origin, ray.direction, ray.reach, max(ray.start, passed.t), ABSENT, 0u));
    start_vertex(numbers, count);
    passed = layer.found;
    if (passes_by_alpha(way, layer.alpha, is_glass, draw_line(numbers))) continue;
    ray = masked_ray(
        ray_towards(surface, refract_matte_ray(way, surface.bsdf, surface.geometric_normal, draw_square(numbers))),
        ray.unseen_layers);
    scatter(state, surface, LOBE_TRANSMISSION, 0.0);
    passed = NO_HIT;
  }
  way.through = vec3(0.0);
  return way;
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (!is_in_picture(pixel)) return;
  Matte matte = mattes.at[place_of(pixel)];
  if (matte.samples <= first) return;
  for (uint index = first; index < min(matte.samples, end); ++index) {
    Sampler numbers = make_sampler(pixel_seed(0u, pixel), index);
    Ray ray = sample_camera(pixel, draw_square(numbers), pixel_seed(0u, pixel), index);
    MatteRay way = follow_to_backdrop(ray, numbers);
    add_to_matte(matte, way, way.is_behind_glass ? shade_along(ground, darkness, ray.origin, ray.direction) : 1.0,
                 index);
  }
  mattes.at[place_of(pixel)] = matte;
  check_loops(faults);
}
