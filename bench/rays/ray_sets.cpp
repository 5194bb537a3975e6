#include "rays/ray_sets.hpp"

#include <random>

#include "core/error.hpp"
#include "scene/deform.hpp"

namespace rushlight::bench {
namespace {

constexpr float endless_reach = 1e30f;
// Of a point's distance from the camera: a hundred times what rounding does to it.
constexpr float surface_offset = 1e-5f;
// A ray to an emitter stops short of it.
constexpr float share_of_the_way = 0.999f;
// With its ids, the soup then takes about 2 GiB.
constexpr std::size_t most_soup_triangles = 1 << 26;

class RandomNumbers {
 public:
  explicit RandomNumbers(std::uint32_t seed) : engine_(seed) {}

  float uniform() { return static_cast<float>(engine_() >> 8) * 0x1p-24f; }
  std::size_t below(std::size_t count) { return engine_() % count; }
  /// A unit normal plus a point of the unit sphere is distributed by the cosine.
  vec3 cosine_direction(vec3 normal) {
    const float z = 1 - 2 * uniform(), angle = 2 * pi * uniform(), radius = std::sqrt(1 - z * z);
    return glm::normalize(normal + 0.9999f * vec3(radius * std::cos(angle), radius * std::sin(angle), z));
  }

 private:
  std::mt19937 engine_;
};

mat3 corners_of(const TriangleSoup& soup, std::uint32_t triangle) {
  const uvec3 vertices = soup.triangles[triangle];
  return {soup.positions[vertices.x], soup.positions[vertices.y], soup.positions[vertices.z]};
}

ListedRay ray_between(vec3 from, vec3 to) {
  return {from, share_of_the_way * glm::distance(from, to), glm::normalize(to - from)};
}

}  // namespace

TriangleSoup::TriangleSoup(const SceneData& scene, const gpu_scene::WorldCopy& world, dvec3 origin) {
  const std::size_t id_count = std::size_t{world.instances.id_count()} * gpu_scene::MESHLET_SIZE;
  if (id_count > most_soup_triangles)
    fail(ErrorCode::limit, "bench rays takes up to about {} triangles, counting every instance", most_soup_triangles);
  by_id.resize(id_count);
  scene.objects.for_each([&](ObjectId id, const ObjectRecord& object) {
    const gpu_scene::Instance& instance = world.instances.record_of(id.index);
    if (!(instance.flags & (gpu_scene::OPAQUE | gpu_scene::TRANSLUCENT))) return;
    const Mesh& mesh = scene.meshes[object.object.mesh].mesh;
    const bool glows = scene.glows(scene.material_or_default(object.object.material));
    for (const uvec4 triangle : world.assets.meshes[object.object.mesh.index].triangles) {
      const auto index = static_cast<std::uint32_t>(triangles.size());
      by_id[instance.first_id * gpu_scene::MESHLET_SIZE + triangle.w] = index;
      if (glows) glowing.push_back(index);
      triangles.push_back(uvec3(triangle) + static_cast<std::uint32_t>(positions.size()));
    }
    for (const Vec3 position : object.pose ? deform(mesh, *object.pose).positions : mesh.positions)
      positions.emplace_back(object.mesh_to_world() * dvec3(to_glm(position)) - origin);
  });
  if (triangles.empty()) fail(ErrorCode::invalid_argument, "bench rays needs a scene with triangles");
}

std::vector<ListedRay> camera_rays(const Projection& projection) {
  constexpr Size tile{8, 4};
  const auto [width, height] = projection.size;
  std::vector<ListedRay> rays;
  for (int top = 0; top < height; top += tile.height) {
    for (int left = 0; left < width; left += tile.width) {
      for (int i = 0; i < tile.width * tile.height; ++i) {
        const int x = left + i % tile.width, y = top + i / tile.width;
        if (x >= width || y >= height) continue;
        const Projection::Ray ray = projection.ray_through({x + 0.5, y + 0.5});
        rays.push_back({ray.origin - projection.origin, endless_reach, glm::normalize(ray.direction)});
      }
    }
  }
  return rays;
}

std::vector<PathVertex> path_vertices(const TriangleSoup& soup, std::span<const ListedRay> rays,
                                      std::span<const ListedHit> hits) {
  std::vector<PathVertex> vertices;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    if (hits[i].triangle >= soup.by_id.size()) continue;
    const mat3 corners = corners_of(soup, soup.by_id[hits[i].triangle]);
    const vec3 across = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
    if (!(glm::length(across) > 0)) continue;
    const vec3 normal = glm::normalize(glm::dot(across, rays[i].direction) < 0 ? across : -across);
    const vec3 position = rays[i].origin + hits[i].t * rays[i].direction;
    vertices.push_back({position + surface_offset * (hits[i].t + glm::length(position)) * normal, normal});
  }
  return vertices;
}

std::vector<ListedRay> diffuse_rays(std::span<const PathVertex> vertices, std::uint32_t seed) {
  RandomNumbers random(seed);
  std::vector<ListedRay> rays;
  for (const auto& [position, normal] : vertices)
    rays.push_back({position, endless_reach, random.cosine_direction(normal)});
  return rays;
}

std::vector<ListedRay> shadow_rays(std::span<const PathVertex> vertices, const SceneData& scene,
                                   const TriangleSoup& soup, dvec3 origin, std::uint32_t seed) {
  std::vector<const WorldLight*> lamps;
  scene.lights.for_each([&](LightId, const LightRecord& light) {
    if (!light.world.on_camera) lamps.push_back(&light.world);
  });
  RandomNumbers random(seed);
  const auto aim = [&](const PathVertex& from) -> ListedRay {
    const std::size_t choice = random.below(lamps.size() + (soup.glowing.empty() ? 1 : 2));
    if (choice == lamps.size()) return {from.position, endless_reach, random.cosine_direction(from.normal)};
    if (choice > lamps.size()) {
      const mat3 corners = corners_of(soup, soup.glowing[random.below(soup.glowing.size())]);
      const float root = std::sqrt(random.uniform()), along = random.uniform();
      return ray_between(from.position, corners * vec3(1 - root, root * along, root * (1 - along)));
    }
    const WorldLight& lamp = *lamps[choice];
    if (lamp.kind == LightKind::directional) return {from.position, endless_reach, -lamp.direction};
    return ray_between(from.position, lamp.position - origin);
  };
  std::vector<ListedRay> rays;
  for (const PathVertex& vertex : vertices) {
    if (const ListedRay ray = aim(vertex); glm::dot(ray.direction, vertex.normal) > 0) rays.push_back(ray);
  }
  return rays;
}

}  // namespace rushlight::bench
