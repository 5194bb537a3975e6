#include "view/positions.hpp"

#include <tbb/parallel_for.h>

namespace rushlight {
namespace {

bool wants_positions(const Job& job) {
  return job.wants("position") || job.wants("distance");
}

}  // namespace

bool needs_label(const Job& job, std::string_view name) {
  return job.wants(name) || ((name == "depth" || name == "id") && wants_positions(job));
}

void add_positions(const Job& job, FrameResult& result) {
  if (!wants_positions(job)) return;
  const Size size = job.shot.size;
  const std::span<const float> depths = result.images.at("depth").values<float>();
  const std::span<const std::uint32_t> ids = result.images.at("id").values<std::uint32_t>();
  Image& position = result.images["position"] = Image(size, 3, PixelType::float32);
  const std::span<float> distances = (result.images["distance"] = Image(size, 1, PixelType::float32)).values<float>();
  auto* positions = reinterpret_cast<vec3*>(position.bytes().data());
  tbb::parallel_for(0, size.height, [&](int y) {
    for (int x = 0; x < size.width; ++x) {
      const std::size_t place = static_cast<std::size_t>(y) * size.width + x;
      if (ids[place] == 0) continue;
      const Projection::Ray ray = job.projection.ray_through(dvec2(x, y) + 0.5);
      positions[place] = ray.origin + ray.direction * double{depths[place]};
      distances[place] = static_cast<float>(depths[place] * glm::length(ray.direction));
    }
  });
  for (const char* name : {"depth", "id", "position", "distance"}) {
    if (!job.wants(name)) result.images.erase(name);
  }
}

}  // namespace rushlight
