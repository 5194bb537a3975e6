#include "trace/lights/glowing_objects.hpp"

#include <algorithm>

#include <tbb/parallel_for.h>

#include "scene/deform.hpp"
#include "trace/world/texture.hpp"

namespace rushlight::trace {
namespace {

/// A triangle whose map looks dark where it was probed keeps this share of its weight, in case it is not.
constexpr float least_mapped_glow = 0.003f;

LightBounds ellipsoid_bounds(const Affine& world, float radius, vec3 emission) {
  const dmat3 rows = glm::transpose(world.linear * double{radius});
  const dvec3 reach(glm::length(rows[0]), glm::length(rows[1]), glm::length(rows[2]));
  const auto area = static_cast<float>(pi * (reach.x * reach.y + reach.y * reach.z + reach.z * reach.x) / 3);
  return {{world.translation - reach, world.translation + reach}, brightness(emission) * area};
}

/// Bounds the triangles of one object.
class GlowingMesh {
 public:
  GlowingMesh(const SceneData& scene, const ObjectRecord& record, vec3 emission)
      : mesh_(scene.meshes[record.object.mesh].mesh),
        material_(scene.material_or_default(record.object.material)),
        world_(record.mesh_to_world()),
        emission_(emission) {
    if (record.pose) posed_ = deform(mesh_, *record.pose).positions;
    const std::shared_ptr<const BoundCode>& bound = code_of(scene, record);
    if (bound && bound->code->has_vertex) max_displacement_ = bound->max_displacement;
    if (const TextureMap& map = material_.emission_map; map.texture && !(bound && bound->code->sets_emission))
      map_ = MapReader(scene.textures[map.texture].texture, map, true);
  }

  LightBounds bounds_of(uvec4 vertices) const {
    const auto corner = [&](int index) {
      return world_ * dvec3(to_glm((posed_.empty() ? mesh_.positions : posed_)[vertices[index]]));
    };
    const std::array corners{corner(0), corner(1), corner(2)};
    const dvec3 across = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
    const double twice_area = glm::length(across);
    LightBounds bounds{.cos_spread = material_.double_sided || max_displacement_ > 0 ? -1.0f : 1.0f};
    if (twice_area == 0) return bounds;
    for (const dvec3& point : corners) bounds.box.grow(point);
    bounds.box = {bounds.box.min - max_displacement_, bounds.box.max + max_displacement_};
    bounds.axis = across / (glm::determinant(world_.linear) < 0 ? -twice_area : twice_area);
    bounds.intensity = mean_glow(vertices) * static_cast<float>(twice_area / 2);
    return bounds;
  }

 private:
  float mean_glow(uvec4 vertices) const {
    if (!map_) return brightness(emission_);
    const std::vector<Vec2>& uvs = mesh_.uvs[map_.uv_set()];
    const auto uv = [&](int index) { return uvs.empty() ? vec2(0) : to_glm(uvs[vertices[index]]); };
    constexpr int probes = 8;
    float glow = brightness(emission_) * least_mapped_glow;
    for (int probe = 0; probe < probes; ++probe) {
      const vec2 weights = optics::sample_triangle(optics::lattice_point(probe, probes, vec2(0.5f)));
      const vec2 at = uv(0) + (uv(1) - uv(0)) * weights.x + (uv(2) - uv(0)) * weights.y;
      const vec3 texel = map_.has_cells() ? map_.read(at, {uv(0), uv(1), uv(2)}) : map_.read(at);
      glow += brightness(emission_ * texel) / probes;
    }
    return glow;
  }

  const Mesh& mesh_;
  const Material& material_;
  Affine world_;
  vec3 emission_;
  std::vector<Vec3> posed_;
  double max_displacement_ = 0;  ///< Of its shader, which may turn a triangle any way.
  MapReader map_;
};

}  // namespace

bool GlowingObjects::update(const SceneData& scene, float emission_scale) {
  bool new_assets = std::exchange(emission_scale_, emission_scale) != emission_scale;
  new_assets |= scene.textures.catch_up(texture_cursor_);
  new_assets |= scene.materials.catch_up(material_cursor_);
  new_assets |= scene.meshes.catch_up(mesh_cursor_);
  const auto glows = [&](const ObjectRecord* record) {
    return record && record->is_drawn() && record->object.cast_shadows != CastShadows::disabled &&
           !scene.meshes[record->object.mesh].mesh.indices.empty() &&
           scene.expected_emission(scene.material_or_default(record->object.material)) * emission_scale != vec3(0);
  };
  bool changed = false;
  scene.objects.for_each_change(object_cursor_, [&](std::uint32_t object, const ObjectRecord* record) {
    changed = changed || std::ranges::binary_search(objects_, object) || glows(record);
  });
  if (!changed && !new_assets) return false;
  const bool had_any = !objects_.empty();
  objects_.clear();
  scene.objects.for_each([&](ObjectId id, const ObjectRecord& record) {
    if (glows(&record)) objects_.push_back(id.index);
  });
  return had_any || !objects_.empty();
}

GlowingParts glowing_parts(const SceneData& scene, std::uint32_t object, float emission_scale,
                           const TriangleNumbering& numbering) {
  const ObjectRecord& record = *scene.objects.at(object);
  const vec3 emission = scene.expected_emission(scene.material_or_default(record.object.material)) * emission_scale;
  if (const Sphere* sphere = scene.exact_sphere(record))
    return {true, {ellipsoid_bounds(record.mesh_to_world(), sphere->radius, emission)}};

  const GlowingMesh mesh(scene, record, emission);
  const std::vector<std::uint32_t>& indices = scene.meshes[record.object.mesh].mesh.indices;
  const std::span<const uvec4> numbered = numbering ? numbering(record.object.mesh) : std::span<const uvec4>();
  GlowingParts parts;
  parts.bounds.resize(numbered.empty() ? indices.size() / 3 : numbered.back().w + 1);
  tbb::parallel_for(std::size_t{0}, numbered.empty() ? indices.size() / 3 : numbered.size(), [&](std::size_t index) {
    const uvec4 triangle = numbered.empty()
                               ? uvec4(indices[3 * index], indices[3 * index + 1], indices[3 * index + 2], index)
                               : numbered[index];
    parts.bounds[triangle.w] = mesh.bounds_of(triangle);
  });
  return parts;
}

}  // namespace rushlight::trace
