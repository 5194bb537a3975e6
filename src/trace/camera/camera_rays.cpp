#include "trace/camera/camera_rays.hpp"

#include <algorithm>

namespace rushlight::trace {
namespace {

Ray clipped(const Projection& projection, const Projection::Ray& through) {
  Ray ray{.origin = through.origin, .direction = through.direction, .heeds = camera_traits};
  ray.unseen_layers = projection.unseen_layers;
  if (!through.exists) {
    ray.t_max = 0;
  } else if (projection.orthographic) {
    ray.origin += through.direction * projection.near_plane;
    ray.t_max = static_cast<float>(projection.far_plane - projection.near_plane);
  } else {
    ray.t_min = static_cast<float>(projection.near_plane);
  }
  return ray;
}

}  // namespace

Ray camera_ray(const Projection& projection, dvec2 pixel) {
  return clipped(projection, projection.ray_through(pixel));
}

Ray sample_camera(const Projection& projection, ivec2 pixel, vec2 within, std::uint32_t seed, std::uint32_t index) {
  if (projection.is_linear() && projection.aperture_radius == 0)
    return camera_ray(projection, dvec2(pixel) + dvec2(within));
  const optics::LensRay ray =
      optics::sample_lens(lens_model_of(projection), mat3(projection.axes), pixel, within, seed, index);
  return clipped(projection, {projection.origin + dvec3(ray.origin), ray.direction, ray.exists});
}

void Tile::trace(const std::array<vec2, area>& points, std::uint32_t seed, std::uint32_t sample) {
  const bool is_sharp = projection_.aperture_radius == 0;
  for (int index = 0; index < area; ++index) {
    const std::uint32_t own_seed = is_sharp ? 0 : optics::pixel_seed(seed, pixel(index));
    rays_[index] = sample_camera(projection_, pixel(index), points[index], own_seed, sample);
  }
  find_hits(is_sharp);
}

void Tile::trace_at(vec2 point) {
  for (int index = 0; index < area; ++index) rays_[index] = camera_ray(projection_, dvec2(pixel(index)) + dvec2(point));
  find_hits(true);
}

void Tile::find_hits(bool is_sharp) {
  HoleFilter filter(world_);
  const auto is_in_lens = [](const Ray& ray) { return ray.t_max > 0; };
  // A packet's rays have one origin, and nearly one direction.
  if (!is_sharp || projection_.orthographic || optics::is_wide(projection_.distortion) ||
      (!projection_.is_linear() && !std::ranges::all_of(rays_, is_in_lens))) {
    for_each_pixel([&](int index, std::size_t) { hits_.set(index, nearest_hit(world_.tree(), rays_[index], filter)); });
    return;
  }
  Packet packet;
  packet.origin = rays_[0].origin;
  packet.t_min = rays_[0].t_min;
  packet.heeds = camera_traits;
  packet.unseen_layers = projection_.unseen_layers;
  for (int index = 0; index < area; ++index) {
    packet.directions[0][index] = rays_[index].direction.x;
    packet.directions[1][index] = rays_[index].direction.y;
    packet.directions[2][index] = rays_[index].direction.z;
  }
  nearest_hits(world_.tree(), packet, filter, hits_);
}

}  // namespace rushlight::trace
