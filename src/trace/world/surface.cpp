#include "trace/world/surface.hpp"

#include <bit>

#include "optics/material_sample.h"

namespace rushlight::trace {
namespace {

/// Placing a vertex, placing the ray and shearing one by the other each round once or twice.
constexpr double triangle_rounding = 4 * rounding;
/// Spheres are crossed in doubles, but shadow fans cross them in floats.
constexpr double sphere_rounding = 8 * rounding;
constexpr double world_rounding = 4 * std::numeric_limits<double>::epsilon();

double largest_size(dvec3 v) {
  return std::max(std::max(std::abs(v.x), std::abs(v.y)), std::abs(v.z));
}

vec3 unit_or(dvec3 v, vec3 fallback) {
  const double length_squared = glm::dot(v, v);
  return length_squared > 0 ? vec3(v * (1 / std::sqrt(length_squared))) : fallback;
}

/// Surface::clearance. The edges and `local` are in the object's own space, and `position` is in the world.
float clearance_on_triangle(const Geometry& geometry, const ObjectGeometry& body, dvec3 edge1, dvec3 edge2, dvec3 local,
                            dvec3 position) {
  const double extent = std::max(largest_size(edge1), largest_size(edge2)) * body.stretch;
  const double reach = body.tree_kind == TreeKind::merged ? largest_size(position - geometry.merged_origin())
                                                          : largest_size(local) * body.stretch;
  return static_cast<float>(triangle_rounding * (extent + reach) + world_rounding * largest_size(position));
}

/// A point of a triangle, or of the unit sphere, in an object's own space.
class HitPoint {
 public:
  HitPoint(const World& world, const Ray& ray, const Hit& hit)
      : body_(world.geometry().body(hit.primitive.object)),
        material_(*world.appearance(hit.primitive.object).material),
        weights_(hit.barycentrics) {
    if (body_.tree_kind == TreeKind::sphere) {
      sphere_ = &world.tree().instances[body_.instance];
      const dvec3 from_center = ray.origin - sphere_->origin + dvec3(ray.direction) * double{hit.t};
      const dvec3 local = sphere_->localize(from_center);
      const double scale = 1 / std::max(glm::length(local), 1e-100);
      on_sphere_ = local * scale;
      from_center_ = from_center * scale;
    } else {
      corners_ = &body_.mesh->indices[3 * std::size_t{hit.primitive.triangle}];
    }
    if (material_.has_maps) find_uvs();
  }

  vec4 read(std::uint32_t which) const {
    const MapReader& map = material_.maps[which];
    if (map.has_cells() && !sphere_ && !body_.mesh->uvs[map.uv_set()].empty()) {
      const auto uv_at = [&](int index) { return to_glm(body_.mesh->uvs[map.uv_set()][corners_[index]]); };
      return map.read(uvs_[map.uv_set()], {uv_at(0), uv_at(1), uv_at(2)});
    }
    return map ? map.read(uvs_[map.uv_set()]) : vec4(1);
  }

  vec4 base_color() const {
    vec4 color = material_.factors.base_color;
    if (material_.has_maps) color *= read(optics::MAP_BASE_COLOR);
    if (!body_.mesh->colors.empty()) color *= blend(std::span(body_.mesh->colors));
    return color;
  }

  /// Sets the position, its clearance and the geometric normal, and returns the smooth normal. Both face the front.
  vec3 place(Surface& surface, const Geometry& geometry, vec3 to_eye) const {
    if (sphere_) {
      surface.position = sphere_->origin + from_center_;
      surface.geometric_normal =
          sphere_->shrink > 0 ? vec3(on_sphere_) : unit_or(on_sphere_ * sphere_->to_local, to_eye);
      surface.clearance = static_cast<float>(sphere_rounding * largest_size(from_center_) +
                                             world_rounding * largest_size(surface.position));
      surface.triangle = {};
      surface.curved = false;
      return surface.geometric_normal;
    }
    const dvec3 first = corner(0), edge1 = corner(1) - first, edge2 = corner(2) - first;
    const dvec3 local = first + edge1 * double{weights_.x} + edge2 * double{weights_.y};
    surface.position = body_.world * local;
    const vec3 flat = unit_or(body_.normal_matrix * glm::cross(edge1, edge2), to_eye);
    surface.clearance = clearance_on_triangle(geometry, body_, edge1, edge2, local, surface.position);
    surface.geometric_normal = flat;
    surface.curved = false;
    if (body_.normals.empty()) return flat;
    const Vec3& given = body_.normals[corners_[0]];
    surface.curved = given != body_.normals[corners_[1]] || given != body_.normals[corners_[2]];
    return unit_or(body_.normal_matrix * dvec3(surface.curved ? blend(body_.normals) : to_glm(given)), flat);
  }

  vec3 mapped_normal(std::uint32_t which, vec3 in_tangent_space, vec3 normal) const {
    return optics::apply_normal_map(normal, tangent(material_.maps[which], normal), in_tangent_space);
  }

 private:
  template <class Value>
  auto blend(std::span<const Value> values) const -> decltype(to_glm(Value{})) {
    const auto first = to_glm(values[corners_[0]]);
    return first + (to_glm(values[corners_[1]]) - first) * weights_.x +
           (to_glm(values[corners_[2]]) - first) * weights_.y;
  }

  dvec3 corner(int index) const { return to_glm(body_.positions[corners_[index]]); }

  void find_uvs() {
    if (sphere_) {
      const vec3 point = on_sphere_;
      uvs_[0] = {0.5f + std::atan2(point.x, point.z) / (2 * pi), std::acos(glm::clamp(point.y, -1.0f, 1.0f)) / pi};
      return;
    }
    for (const int set : {0, 1}) {
      if (!body_.mesh->uvs[set].empty()) uvs_[set] = blend(std::span(body_.mesh->uvs[set]));
    }
  }

  vec4 tangent(const MapReader& map, vec3 normal) const {
    const glm::mat2 to_texture = map.linear_transform(), rows = glm::transpose(to_texture);
    const auto in_world = [&](dvec3 along, float sign) {
      const vec4 of_mesh(unit_or(body_.world.linear * along, vec3(0)), body_.mirrored ? -sign : sign);
      return optics::transform_tangent(of_mesh, normal, rows[0], rows[1]);
    };
    if (sphere_) return in_world({on_sphere_.z, 0, -on_sphere_.x}, 1);
    if (!body_.tangents.empty()) {
      const vec4 given = blend(body_.tangents);
      return in_world(vec3(given), given.w);
    }
    const std::vector<Vec2>& uvs = body_.mesh->uvs[map.uv_set()];
    if (uvs.empty()) return vec4(0);
    const dvec3 edge1 = body_.world.linear * (corner(1) - corner(0)),
                edge2 = body_.world.linear * (corner(2) - corner(0));
    const double scale = 1 / std::max(largest_size(edge1), 1e-100);
    const vec2 first = to_glm(uvs[corners_[0]]);
    return optics::tangent_from_uvs(edge1 * scale, edge2 * scale, to_texture * (to_glm(uvs[corners_[1]]) - first),
                                    to_texture * (to_glm(uvs[corners_[2]]) - first), normal);
  }

  const ObjectGeometry& body_;
  const PreparedMaterial& material_;
  vec2 weights_;
  const std::uint32_t* corners_ = nullptr;
  const Instance* sphere_ = nullptr;
  dvec3 on_sphere_{0}, from_center_{0};
  vec2 uvs_[2] = {vec2(0), vec2(0)};
};

vec3 shading_normal(const Surface& surface, vec3 normal, vec3 to_eye) {
  return normal == surface.geometric_normal ? normal : optics::face_the_eye(normal, to_eye);
}

/// Sets the BSDF and the emission of a material that is not plain. `normal` faces the front.
[[gnu::flatten, gnu::noinline]] void sample_material(Surface& surface, const HitPoint& point, vec4 color, vec3 normal,
                                                     vec3 to_eye) {
  optics::MaterialSample sample = optics::make_material_sample(surface.material->factors);
  sample.factors.base_color = color;
  for (std::uint32_t maps = surface.material->shading_maps; maps != 0; maps &= maps - 1) {
    const std::uint32_t map = std::countr_zero(maps);
    optics::apply_map(sample, map, point.read(map));
  }
  optics::LayerNormals normals;
  for (std::uint32_t layer = 0; layer < optics::NORMAL_COUNT; ++layer) {
    const vec3 mapped =
        needs_tangent(sample.factors, layer)
            ? point.mapped_normal(optics::normal_map_of(layer), sample.tangent_normals.of[layer], normal)
            : normal;
    normals.of[layer] = surface.front ? mapped : -mapped;
  }
  surface.bsdf = make_bsdf(reflectance_of(sample.factors), extra_layers_of(sample.factors, normals, to_eye),
                           shading_normal(surface, normals.of[optics::BASE_NORMAL], to_eye), to_eye);
  surface.emission = sample.factors.emission * clearcoat_transmittance(surface.bsdf.layers);
}

}  // namespace

[[gnu::flatten, gnu::noinline]] Surface surface_at(const World& world, const Ray& ray, const Hit& hit) {
  const HitPoint point(world, ray, hit);
  const PreparedMaterial& prepared = *world.appearance(hit.primitive.object).material;
  const Material& material = *prepared.source;
  Surface surface;
  surface.triangle = hit.primitive;
  surface.barycentrics = hit.barycentrics;
  surface.layers = world.tree().layers[hit.primitive.object];
  const vec3 to_eye = -glm::normalize(ray.direction);
  const vec3 normal = point.place(surface, world.geometry(), to_eye);
  // A decal and its wall may lie either way round by rounding, and neither is to shadow the other.
  if (const float reach = optics::LAST_COPLANAR_RANK * optics::COPLANAR_SHARE * hit.t;
      material.alpha_mode != AlphaMode::opaque || hit.t <= ray.t_min + reach) [[unlikely]] {
    surface.clearance += reach * std::abs(glm::dot(surface.geometric_normal, ray.direction));
  }
  surface.front = glm::dot(surface.geometric_normal, to_eye) >= 0;
  const float side = surface.front ? 1 : -1;
  surface.geometric_normal *= side;

  const vec4 color = point.base_color() * vec4(world.appearance(hit.primitive.object).tint, 1);
  surface.material = &prepared;
  surface.alpha = material.alpha_mode == AlphaMode::blend ? color.a : 1;
  if (prepared.is_plain) {
    surface.bsdf = prepared.bsdf;
    surface.bsdf.base.base_color = color;
    surface.bsdf.normal = shading_normal(surface, normal * side, to_eye);
    surface.bsdf.to_eye = to_eye;
    add_multiple_scattering(surface.bsdf);
    surface.emission = prepared.factors.emission;
  } else {
    sample_material(surface, point, color, normal, to_eye);
  }
  if (!surface.front && !material.double_sided) surface.emission = vec3(0);
  return surface;
}

float coverage_at(const World& world, const Ray& ray, const Hit& hit) {
  const Material& material = *world.appearance(hit.primitive.object).material->source;
  if (material.alpha_mode == AlphaMode::opaque) return 1;
  const float alpha = HitPoint(world, ray, hit).base_color().a;
  if (material.alpha_mode == AlphaMode::blend) return alpha;
  return alpha >= material.alpha_cutoff ? 1 : 0;
}

vec3 terminator_offset(const World& world, const Surface& surface) {
  const ObjectGeometry& body = world.geometry().body(surface.triangle.object);
  const std::array<dvec3, 3> corners = corners_of(world, surface.triangle);
  const vec3 weights(1 - surface.barycentrics.x - surface.barycentrics.y, surface.barycentrics);
  vec3 bulge(0);
  for (int corner = 0; corner < 3; ++corner) {
    const Vec3 given = body.normals[body.mesh->indices[3 * std::size_t{surface.triangle.triangle} + corner]];
    const vec3 normal = unit_or(body.normal_matrix * dvec3(to_glm(given)), vec3(0)) * (surface.front ? 1.0f : -1.0f);
    bulge += normal * (weights[corner] * std::max(glm::dot(vec3(corners[corner] - surface.position), normal), 0.0f));
  }
  return glm::dot(bulge, surface.geometric_normal) > 0 ? bulge : vec3(0);
}

TrianglePoint point_on(const World& world, Primitive triangle, dvec2 weights) {
  const ObjectGeometry& body = world.geometry().body(triangle.object);
  const std::uint32_t* indices = &body.mesh->indices[3 * std::size_t{triangle.triangle}];
  const auto corner = [&](int index) { return dvec3(to_glm(body.positions[indices[index]])); };
  const dvec3 first = corner(0), edge1 = corner(1) - first, edge2 = corner(2) - first;
  const dvec3 local = first + edge1 * weights.x + edge2 * weights.y, position = body.world * local;
  return {position, glm::cross(body.world.linear * edge1, body.world.linear * edge2) * (body.mirrored ? -0.5 : 0.5),
          clearance_on_triangle(world.geometry(), body, edge1, edge2, local, position)};
}

std::array<dvec3, 3> corners_of(const World& world, Primitive triangle) {
  const ObjectGeometry& body = world.geometry().body(triangle.object);
  const std::uint32_t* indices = &body.mesh->indices[3 * std::size_t{triangle.triangle}];
  const auto corner = [&](int index) { return body.world * dvec3(to_glm(body.positions[indices[index]])); };
  return {corner(0), corner(1), corner(2)};
}

}  // namespace rushlight::trace
