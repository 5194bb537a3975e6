#include "trace/buffers/mattes.hpp"

#include "trace/camera/camera_rays.hpp"
#include "trace/integrators/path_state.hpp"
#include "view/backdrop.hpp"

namespace rushlight::trace {
namespace {

template <class Visit>
void for_each_in_grid(ivec2 size, const Visit& visit) {
  tbb::parallel_for(0, size.y, [&](int y) {
    for (int x = 0; x < size.x; ++x) visit(ivec2(x, y), static_cast<std::size_t>(y) * size.x + x);
  });
}

std::vector<float> trace_ground(const World& world, const GroundWork& work, dvec3 origin) {
  const optics::GroundView& ground = work.view;
  std::vector<vec3> sums(work.cell_count(), vec3(0));
  for_each_in_grid(ground.cells, [&](ivec2 cell, std::size_t place) {
    if (ground_at_cell(ground, cell).strength == 0) return;
    const std::uint32_t first = first_ground_light(ground, cell);
    for (std::uint32_t number = first; number < first + ground.rays; ++number) {
      const optics::GroundRay aimed = ground_ray(ground, cell, work.lights[number], number);
      const auto blocked_within = [&](float reach) {
        const Ray ray{origin + dvec3(aimed.origin), aimed.direction, 0,
                      reach < optics::ENDLESS_GROUND_RAY ? reach : infinity};
        return optics::luminance(1.0f - transmittance_along(world, ray).light);
      };
      const float blocked =
          aimed.lux > 0 && work.lights[number].source.casts_shadows != 0 ? blocked_within(aimed.reach) : 0;
      const float by_contact = blocked > 0 && aimed.contact_reach > 0 ? blocked_within(aimed.contact_reach) : 0;
      sums[place] += aimed.lux * vec3(1, blocked, by_contact);
    }
  });
  std::vector<float> darkness(sums.size());
  for_each_in_grid(ground.cells, [&](ivec2 cell, std::size_t place) {
    darkness[place] = filter_ground(ground, {sums.data()}, cell);
  });
  return darkness;
}

/// It leaves `ray` as the last part of the way.
optics::MatteRay follow_to_backdrop(const World& world, Ray& ray, optics::Sampler numbers) {
  optics::MatteRay way = optics::matte_ray_at_camera();
  PathState state;
  Hit hit = first_surface(world, ray);
  for (std::uint32_t count = 0; hit; ++count) {
    Surface surface = surface_at(world, ray, hit);
    const bool is_glass = state.prepare_to_scatter(surface).of[LOBE_TRANSMISSION] > 0;
    way.through *= state.transmittance(surface, (hit.t - ray.t_min) * glm::length(ray.direction));
    start_vertex(numbers, count);
    const bool passes = passes_by_alpha(way, surface.alpha, is_glass, draw_line(numbers));
    const vec3 direction =
        passes ? ray.direction : refract_matte_ray(way, surface.bsdf, surface.geometric_normal, draw_square(numbers));
    if (count + 1 == optics::MOST_MATTE_SURFACES) way.through = vec3(0);
    if (way.through == vec3(0)) break;
    if (passes) {
      ray.t_min = hit.t;
      hit = surface_behind(world, ray, hit);
    } else {
      state.scatter(surface, LOBE_TRANSMISSION, {direction, way.through, 0});
      state.redirect(ray, surface.ray_towards(direction));
      hit = first_surface(world, ray);
    }
  }
  return way;
}

}  // namespace

Mattes draw_mattes(const World& world, const Job& job, int light_samples) {
  const std::optional<optics::Backdrop> backdrop = backdrop_of(job);
  if (!backdrop) return {};
  const dvec3 origin = job.ground ? job.ground->middle : job.projection.origin;
  const GroundWork work(job, origin);
  const optics::GroundView& ground = work.view;
  const std::vector<float> darkness = trace_ground(world, work, origin);
  const std::uint32_t most_samples = most_matte_samples(job, *backdrop, light_samples);

  Mattes mattes{*backdrop, std::vector<optics::Matte>(static_cast<std::size_t>(ground.size.x) * ground.size.y)};
  for_each_in_grid(ground.size, [&](ivec2 pixel, std::size_t place) {
    optics::Matte& matte = mattes.pixels[place];
    matte = untraced_matte(*backdrop, ground, {darkness.data()}, pixel);
    for (std::uint32_t index = 0; index < std::min(matte.samples, most_samples); ++index) {
      const std::uint32_t seed = optics::pixel_seed(0, pixel);
      optics::Sampler numbers = optics::make_sampler(seed, index);
      Ray ray = sample_camera(job.projection, pixel, draw_square(numbers), seed, index);
      const optics::MatteRay way = follow_to_backdrop(world, ray, numbers);
      const float shade =
          way.is_behind_glass ? shade_along(ground, {darkness.data()}, ray.origin - origin, ray.direction) : 1;
      add_to_matte(matte, way, shade, index);
    }
  });
  return mattes;
}

}  // namespace rushlight::trace
