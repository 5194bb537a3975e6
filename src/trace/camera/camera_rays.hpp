#pragma once

#include <tbb/parallel_for.h>

#include "trace/world/visibility.hpp"
#include "view/projection.hpp"

namespace rushlight::trace {

/// The ray through a point of the picture and the middle of the aperture. Its t is the depth from the eye, or from an
/// orthographic near plane. Outside the lens's circle it has no length.
Ray camera_ray(const Projection& projection, dvec2 pixel);
/// The same for a pixel's sample, at `within` it, and from the sample's own point of the aperture.
Ray sample_camera(const Projection& projection, ivec2 pixel, vec2 within, std::uint32_t seed, std::uint32_t index);
/// As the `depth` buffer has it.
inline float depth_of(const Projection& projection, const Hit& hit) {
  return projection.orthographic ? hit.t + static_cast<float>(projection.near_plane) : hit.t;
}

/// A square of pixels whose camera rays are traced together.
class Tile {
 public:
  static constexpr int side = 8;
  static constexpr int area = side * side;
  static_assert(area == Packet::size);

  Tile(const World& world, const Projection& projection, ivec2 corner)
      : world_(world), projection_(projection), corner_(corner) {}

  /// Among the picture's tiles, in rows.
  int number() const { return corner_.y / side * ((projection_.size.width + side - 1) / side) + corner_.x / side; }
  ivec2 pixel(int index) const { return corner_ + ivec2(index % side, index / side); }

  /// Calls `visit(index, place)` for each of its pixels that is in the picture, with its place in an image.
  template <class Visit>
  void for_each_pixel(const Visit& visit) const {
    const Size size = projection_.size;
    for (int y = 0; y < std::min(side, size.height - corner_.y); ++y) {
      const std::size_t row = static_cast<std::size_t>(corner_.y + y) * size.width + corner_.x;
      for (int x = 0; x < std::min(side, size.width - corner_.x); ++x) visit(y * side + x, row + x);
    }
  }

  /// Finds what each pixel's sample of that number sees through a point of it, from (0, 0) to (1, 1). `seed` is the
  /// picture's.
  void trace(const std::array<vec2, area>& points, std::uint32_t seed, std::uint32_t sample);
  /// Through the same point of each, and the middle of the aperture.
  void trace_at(vec2 point);
  const Ray& ray(int index) const { return rays_[index]; }
  Hit hit(int index) const { return hits_.get(index); }

 private:
  void find_hits(bool is_sharp);

  const World& world_;
  const Projection& projection_;
  ivec2 corner_;
  std::array<Ray, area> rays_;
  PacketHits hits_;
};

inline int tiles_along(int pixels) {
  return (pixels + Tile::side - 1) / Tile::side;
}

/// Calls `work(tile)` in parallel.
template <class Work>
void for_each_tile(const World& world, const Projection& projection, const Work& work) {
  const int columns = tiles_along(projection.size.width);
  tbb::parallel_for(0, columns * tiles_along(projection.size.height), [&](int index) {
    Tile tile(world, projection, ivec2(index % columns, index / columns) * Tile::side);
    work(tile);
  });
}

}  // namespace rushlight::trace
