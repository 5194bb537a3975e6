#pragma once

#include "gpu_scene/world.hpp"
#include "view/projection.hpp"

// The rays that a wavefront path tracer would queue, in its order. Positions count from the camera.
namespace rushlight::bench {

struct ListedRay {
  vec3 origin;
  float reach;
  vec3 direction;  ///< Unit.
  float padding = 0;
};

struct ListedHit {
  std::uint32_t triangle;
  float t;
  vec2 uv;

  bool is_miss() const { return triangle == gpu_scene::ABSENT; }
};

/// All of a scene's triangles as one mesh.
struct TriangleSoup {
  TriangleSoup(const SceneData& scene, const gpu_scene::WorldCopy& world, dvec3 origin);

  std::vector<vec3> positions;
  std::vector<uvec3> triangles;
  std::vector<std::uint32_t> by_id;    ///< Which of them each of the ray service's ids is.
  std::vector<std::uint32_t> glowing;  ///< Those that emit.
};

/// Where a path scatters: just off a surface, on the side that it came from.
struct PathVertex {
  vec3 position, normal;
};

/// One for each pixel, in tiles of 8x4.
std::vector<ListedRay> camera_rays(const Projection& projection);
/// In the order of the rays, less those that missed.
std::vector<PathVertex> path_vertices(const TriangleSoup& soup, std::span<const ListedRay> rays,
                                      std::span<const ListedHit> hits);
std::vector<ListedRay> diffuse_rays(std::span<const PathVertex> vertices, std::uint32_t seed);
/// Each goes to one of the lamps, the emitters or the sky, with equal odds. One that would enter its own surface is
/// left out.
std::vector<ListedRay> shadow_rays(std::span<const PathVertex> vertices, const SceneData& scene,
                                   const TriangleSoup& soup, dvec3 origin, std::uint32_t seed);

}  // namespace rushlight::bench
