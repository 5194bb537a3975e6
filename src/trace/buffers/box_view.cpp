#include "trace/buffers/box_view.hpp"

#include <algorithm>

namespace rushlight::trace {
namespace {

constexpr vec3 depth_colors[] = {{1, 0.04f, 0.03f},   {1, 0.4f, 0.02f},  {0.9f, 0.85f, 0.03f}, {0.05f, 0.75f, 0.08f},
                                 {0.02f, 0.6f, 0.8f}, {0.08f, 0.15f, 1}, {0.5f, 0.1f, 0.9f}};
constexpr double least_box_pixels = 24;

class EdgeSearch {
 public:
  EdgeSearch(const SceneTree& scene, const Projection& projection, const Ray& ray, float t_max)
      : scene_(scene), projection_(projection), ray_(ray), t_max_(t_max * 1.001) {}

  /// Of the box nearest the root whose edge the ray passes, and how much of the pixel that edge covers.
  std::pair<int, float> find() && {
    if (!scene_.nodes.empty())
      visit(scene_.nodes, 0, {{.translation = scene_.origin}, ray_.origin - scene_.origin, ray_.direction}, 0);
    return {depth_, coverage_};
  }

 private:
  /// The ray in a tree's space.
  struct Space {
    Affine to_world;
    dvec3 origin, direction;
  };

  void visit(std::span<const Node> nodes, std::uint32_t index, const Space& space, int depth) {
    for (int slot = 0; slot < node_width && nodes[index].children[slot] != no_index; ++slot) {
      if (!draw(nodes[index].box(slot), space, depth)) continue;
      const std::uint32_t child = nodes[index].children[slot];
      if (!(child & leaf_bit)) {
        visit(nodes, child, space, depth + 1);
      } else if (nodes.data() == scene_.nodes.data()) {
        const Instance& instance = scene_.instances[child & ~leaf_bit];
        if (instance.tree == no_index) continue;
        const Space local{{glm::inverse(instance.to_local), instance.origin},
                          instance.to_local * (ray_.origin - instance.origin),
                          instance.to_local * dvec3(ray_.direction)};
        visit(scene_.trees[instance.tree].nodes, 0, local, depth + 1);
      }
    }
  }

  /// Returns whether the boxes inside it are worth a look.
  bool draw(const Box3& box, const Space& space, int depth) {
    double entry = -infinity, exit = infinity;
    for (int axis = 0; axis < 3; ++axis) {
      const double inverse = 1 / (space.direction[axis] == 0 ? 1e-100 : space.direction[axis]);
      const double low = (box.min[axis] - space.origin[axis]) * inverse,
                   high = (box.max[axis] - space.origin[axis]) * inverse;
      entry = std::max(entry, std::min(low, high));
      exit = std::min(exit, std::max(low, high));
    }
    if (entry > exit || exit < ray_.t_min || entry > t_max_) return false;
    const auto pixel_at = [&](double t) { return (projection_.orthographic ? 1 : t) / projection_.focal.y; };
    const dmat3& axes = space.to_world.linear;
    const dvec3 metres(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
    if (glm::length(dvec3(box.max - box.min) * metres) < least_box_pixels * pixel_at(entry)) return false;

    const dvec3 heading = glm::normalize(dvec3(ray_.direction));
    for (const double t : {entry, exit}) {
      if (t < ray_.t_min || t > t_max_) continue;
      const dvec3 point = space.origin + space.direction * t;
      for (int along = 0; along < 3; ++along) {
        // The distance from the ray to the nearest edge along this axis.
        dvec3 to_edge(0);
        for (const int axis : {(along + 1) % 3, (along + 2) % 3}) {
          const double low = box.min[axis] - point[axis], high = box.max[axis] - point[axis];
          to_edge[axis] = std::abs(low) < std::abs(high) ? low : high;
        }
        const double pixels = glm::length(glm::cross(axes * to_edge, heading)) / pixel_at(t);
        const auto coverage = static_cast<float>(std::min(1.5 - pixels, 1.0));
        if (coverage > coverage_ || (coverage == 1 && depth < depth_))
          std::tie(depth_, coverage_) = std::pair(depth, coverage);
      }
    }
    return true;
  }

  const SceneTree& scene_;
  const Projection& projection_;
  const Ray& ray_;
  double t_max_;
  int depth_ = 0;
  float coverage_ = 0;
};

}  // namespace

vec3 view_boxes(const World& world, const Projection& projection, const Ray& ray, const Hit& hit) {
  vec3 grey(0);
  if (hit) {
    const Surface surface = surface_at(world, ray, hit);
    grey = vec3(0.01f + 0.1f * glm::dot(surface.geometric_normal, surface.bsdf.to_eye));
  }
  const auto [depth, coverage] = EdgeSearch(world.tree(), projection, ray, hit.t).find();
  return glm::mix(grey, depth_colors[std::min<std::size_t>(depth, std::size(depth_colors) - 1)], coverage);
}

}  // namespace rushlight::trace
