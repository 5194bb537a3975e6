#include "trace/buffers/labels.hpp"

#include "trace/buffers/box_view.hpp"
#include "trace/camera/camera_rays.hpp"
#include "view/positions.hpp"

namespace rushlight::trace {

std::optional<LampHit> lamp_before(const Lights& lights, Ray ray, const Hit& hit) {
  std::optional<LampHit> nearest;
  ray.t_max = hit.t;
  lights.for_each_lamp_along(ray, [&](std::uint32_t index, float t) {
    if (nearest && t > nearest->t) return;
    const Emitter& lamp = lights.sampled(index);
    const vec3 outward = unit_or_zero(ray.origin + dvec3(ray.direction * t) - lamp.position);
    nearest = {t, lamp.id, lamp.kind == optics::LIGHT_SPHERE ? outward : lamp.direction};
  });
  return nearest;
}

void draw_labels(const World& world, const Lights& lights, const Job& job, FrameResult& result) {
  const std::size_t images_before = result.images.size();
  const auto wanted = [&]<class Pixel>(const char* name, PixelType type, Pixel) -> Pixel* {
    if (!needs_label(job, name)) return nullptr;
    Image& image = result.images[name] = Image(job.shot.size, sizeof(Pixel) / 4, type);
    return reinterpret_cast<Pixel*>(image.bytes().data());
  };
  float* depths = wanted("depth", PixelType::float32, float{});
  vec3* normals = wanted("normal", PixelType::float32, vec3{});
  vec3* albedos = wanted("albedo", PixelType::float32, vec3{});
  std::uint32_t* ids = wanted("id", PixelType::uint32, std::uint32_t{});
  vec3* boxes = wanted("bvh", PixelType::float32, vec3{});
  std::uint32_t* costs = wanted("bvh-cost", PixelType::uint32, std::uint32_t{});
  if (result.images.size() == images_before) return;

  for_each_tile(world, job.projection, [&](Tile& tile) {
    tile.trace_at(vec2(0.5f));
    HoleFilter filter(world);
    tile.for_each_pixel([&](int index, std::size_t place) {
      const Hit hit = tile.hit(index);
      if (costs) costs[place] = count_steps(world.tree(), tile.ray(index), filter);
      if (boxes) boxes[place] = view_boxes(world, job.projection, tile.ray(index), hit);
      if (const std::optional<LampHit> lamp = lamp_before(lights, tile.ray(index), hit)) {
        if (depths) depths[place] = depth_of(job.projection, {lamp->t});
        if (ids) ids[place] = lamp->id;
        if (normals) normals[place] = lamp->normal;
        return;
      }
      if (!hit) return;
      if (depths) depths[place] = depth_of(job.projection, hit);
      if (ids) ids[place] = world.appearance(hit.primitive.object).label;
      if (!normals && !albedos) return;
      const Surface surface = surface_at(world, tile.ray(index), hit);
      if (normals) normals[place] = surface.bsdf.normal;
      if (albedos) albedos[place] = surface.bsdf.base.base_color;
    });
  });
}

}  // namespace rushlight::trace
