#include "trace/camera/camera_rays.hpp"

namespace rushlight::trace {

Ray camera_ray(const Projection& projection, dvec2 pixel) {
  const Projection::Ray through = projection.ray_through(pixel);
  Ray ray{.origin = through.origin, .direction = through.direction, .heeds = camera_traits};
  if (projection.orthographic) {
    ray.origin += through.direction * projection.near_plane;
    ray.t_max = static_cast<float>(projection.far_plane - projection.near_plane);
  } else {
    ray.t_min = static_cast<float>(projection.near_plane);
  }
  return ray;
}

void Tile::trace(const std::array<vec2, area>& points) {
  for (int index = 0; index < area; ++index)
    rays_[index] = camera_ray(projection_, dvec2(pixel(index)) + dvec2(points[index]));
  HoleFilter filter(world_);
  if (projection_.orthographic) {
    for_each_pixel([&](int index, std::size_t) { hits_.set(index, nearest_hit(world_.tree(), rays_[index], filter)); });
    return;
  }
  Packet packet;
  packet.origin = rays_[0].origin;
  packet.t_min = rays_[0].t_min;
  packet.heeds = camera_traits;
  for (int index = 0; index < area; ++index) {
    packet.directions[0][index] = rays_[index].direction.x;
    packet.directions[1][index] = rays_[index].direction.y;
    packet.directions[2][index] = rays_[index].direction.z;
  }
  nearest_hits(world_.tree(), packet, filter, hits_);
}

void Tile::trace_at(vec2 point) {
  std::array<vec2, area> points;
  points.fill(point);
  trace(points);
}

}  // namespace rushlight::trace
