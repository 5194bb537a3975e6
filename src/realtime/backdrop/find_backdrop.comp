#version 460
// Adds a range of samples to each pixel's matte: see optics/backdrop.h.
#include "gpu_scene/backdrop/mattes.glsl"
#include "gpu_scene/rays/trace.glsl"
#include "realtime/paths/path_surface.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  World world;
  Trees trees;
  GroundDarkness darkness;
  MattesOut mattes;
  TreeTops tops;
  float near_plane;
  uint unseen_layers;
  GroundView ground;
  uint first;
  uint end;
};

// It leaves `ray` as the last part of the way.
MatteRay follow_to_backdrop(inout Ray ray, Sampler numbers) {
  const uint maps = 1u << MAP_BASE_COLOR | 1u << MAP_METALLIC_ROUGHNESS | 1u << MAP_TRANSMISSION;
  MatteRay way = matte_ray_at_camera();
  uint volume = ABSENT;
  for (uint count = 0u; count < MOST_MATTE_SURFACES && way.through != vec3(0.0); ++count) {
    RayHit hit = trace_ray(world, trees, tops, masked_ray(ray, unseen_layers),
                           RAY_OPAQUE | RAY_TRANSLUCENT | (way.is_behind_glass ? 0u : RAY_SKIPS_BACKS), false);
    if (hit.triangle_id == ABSENT) return way;
    if (hit.triangle_id == UNFINISHED || (world.instances.at[hit.instance].flags & TRANSLUCENT) == 0u) break;
    RaySurface met = surface_of_hit(world, tops.origin, ray, hit, 0.0, maps);
    MaterialFactors factors = met.sampled.factors;
    if (volume == ABSENT && met.bounds_volume && met.is_back) volume = met.triangle.instance.material;
    if (volume != ABSENT) way.through *= exp(-world.materials.at[volume].factors.absorption * hit.t);
    bool is_glass = !is_unlit(met.sampled) && factors.transmission * (1.0 - factors.metallic) > 0.0;
    start_vertex(numbers, count);
    vec3 direction = ray.direction;
    if (!passes_by_alpha(way, factors.base_color.a, is_glass, draw_line(numbers))) {
      Bsdf bsdf = bsdf_of(met, smooth_normal_of(world, met, hit), -direction);
      if (met.bounds_volume) set_volume_boundary(bsdf, met.is_back ? 1.0 / factors.ior : factors.ior, factors.ior);
      direction = refract_matte_ray(way, bsdf, met.normal, draw_square(numbers));
    }
    if (met.bounds_volume) volume = met.is_back ? ABSENT : met.triangle.instance.material;
    ray = ray_to(met.behind, direction, 1e30);
  }
  way.through = vec3(0.0);
  return way;
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, ground.size))) return;
  int place = pixel.y * ground.size.x + pixel.x;
  Matte matte = mattes.at[place];
  if (matte.samples <= first) return;
  for (uint index = first; index < min(matte.samples, end); ++index) {
    Sampler numbers = make_sampler(pixel_seed(0u, pixel), index);
    LensRay seen = sample_lens(ground.lens, ground.axes, pixel, draw_square(numbers), pixel_seed(0u, pixel), index);
    Ray ray = ray_to(seen.origin + seen.direction * near_plane, normalize(seen.direction), 1e30);
    MatteRay way = follow_to_backdrop(ray, numbers);
    add_to_matte(matte, way, way.is_behind_glass ? shade_along(ground, darkness, ray.origin, ray.direction) : 1.0,
                 index);
  }
  mattes.at[place] = matte;
}
