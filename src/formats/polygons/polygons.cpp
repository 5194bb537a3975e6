#include "formats/polygons/polygons.hpp"

#include <algorithm>
#include <bit>

#include "core/error.hpp"
#include "formats/polygons/triangulation.hpp"
#include "formats/polygons/welder.hpp"
#include "optics/color.h"

namespace rushlight {
namespace {

Aabb bounds_of_polygons(const std::deque<dvec3>& positions, const Polygons& polygons) {
  Aabb bounds;
  for (const std::uint32_t index : polygons.positions) {
    if (index >= positions.size()) {
      fail(ErrorCode::format, "index {} is out of range: there are {} vertices", index, positions.size());
    }
    const dvec3 position = positions[index];
    if (!glm::all(glm::lessThanEqual(glm::abs(position), dvec3(max_magnitude)))) {
      check_finite(fmt::format("vertex {}", index), to_point(position));
    }
    bounds.grow(position);
  }
  return bounds;
}

double longest_side(const Aabb& bounds) {
  const dvec3 size = bounds.max - bounds.min;
  return std::max({size.x, size.y, size.z});
}

/// `usual`, unless the box is further from there than `reach` and than its own size.
dvec3 origin_for(const Aabb& bounds, dvec3 usual, double reach) {
  if (bounds.empty() || glm::distance(bounds.center(), usual) <= std::max(reach, longest_side(bounds))) return usual;
  // From an origin that is a float itself, positions that were floats stay exact.
  return vec3(bounds.center());
}

template <class Value>
bool is_used(const VertexAttribute<Value>& attribute, const std::vector<std::uint32_t>& indices) {
  return !attribute.values.empty() && (attribute.per_position || !indices.empty());
}

Welder::Vertex vertex_of(const Polygons::Corner& corner, const VertexLists& lists, Welder::Attributes used,
                         dvec3 origin) {
  const auto value = [&](const auto& attribute, std::uint32_t own, auto absent) {
    const std::uint32_t index = attribute.per_position ? corner.position : own;
    return index < attribute.values.size() ? attribute.values[index] : absent;
  };
  Welder::Vertex vertex{to_vec3(lists.positions[corner.position] - origin)};
  if (used.normals) vertex.normal = value(lists.normals, corner.normal, Vec3{});
  if (used.uvs) {
    const Vec2 uv = value(lists.uvs, corner.uv, Vec2{});
    vertex.uv = {uv.x, 1 - uv.y};
  }
  if (used.colors) vertex.color = value(lists.colors, corner.color, Vec3{1, 1, 1});
  return vertex;
}

/// Leaves each corner's vertex in place of its position, and frees its other indices.
Mesh weld_corners(const VertexLists& lists, Polygons& polygons, dvec3 origin) {
  const Welder::Attributes used{is_used(lists.normals, polygons.normals), is_used(lists.uvs, polygons.uvs),
                                is_used(lists.colors, polygons.colors)};
  Welder welder(used);
  // Most corners repeat a recent one. This table fits in the processor's cache, and the welder's does not.
  constexpr std::size_t most_recent = 1 << 14;
  std::vector<std::pair<Polygons::Corner, std::uint32_t>> recent(
      std::bit_ceil(std::min(polygons.positions.size(), most_recent)), {{no_index}, 0});
  for (std::size_t at = 0; at < polygons.positions.size(); ++at) {
    const Polygons::Corner corner = polygons.corner(at);
    auto& known = recent[corner.position & (recent.size() - 1)];
    if (known.first != corner) known = {corner, welder.add(vertex_of(corner, lists, used, origin))};
    polygons.positions[at] = known.second;
  }
  for (auto* indices : {&polygons.normals, &polygons.uvs, &polygons.colors}) *indices = std::vector<std::uint32_t>();
  return std::move(welder).finish();
}

bool has_only_triangles(const Polygons& polygons) {
  for (std::size_t at = 0; at < polygons.last_corners.size(); ++at) {
    if (polygons.last_corners[at] != (at % 3 == 2)) return false;
  }
  return true;
}

Primitives primitives_of(const VertexLists& lists, Polygons polygons, dvec3 origin) {
  Primitives made{weld_corners(lists, polygons, origin)};
  Mesh& mesh = made.mesh;
  const std::span<const std::uint32_t> corners = polygons.positions;
  const auto count = static_cast<std::size_t>(std::ranges::count(polygons.last_corners, true));
  if (has_only_triangles(polygons)) {
    mesh.indices = std::move(polygons.positions);
    return made;
  }
  mesh.indices.reserve((corners.size() - std::min(corners.size(), count * 2)) * 3);
  for (std::size_t first = 0, last = 0; last < corners.size(); ++last) {
    if (!polygons.last_corners[last]) continue;
    const std::span<const std::uint32_t> polygon = corners.subspan(first, last + 1 - first);
    if (polygon.size() >= 3) {
      triangulate(polygon, mesh.positions, mesh.indices);
    } else {
      std::ranges::copy(polygon, std::back_inserter(polygon.size() == 1 ? made.points : made.segments));
    }
    first = last + 1;
  }
  return made;
}

}  // namespace

void Polygons::add(const Corner& corner, bool is_last) {
  const auto add_index = [&](std::vector<std::uint32_t>& indices, std::uint32_t index) {
    if (index == no_index) return;
    indices.resize(positions.size(), no_index);
    indices.push_back(index);
  };
  add_index(normals, corner.normal);
  add_index(uvs, corner.uv);
  add_index(colors, corner.color);
  positions.push_back(corner.position);
  last_corners.push_back(is_last);
}

Polygons::Corner Polygons::corner(std::size_t at) const {
  const auto index = [&](const std::vector<std::uint32_t>& all) { return at < all.size() ? all[at] : no_index; };
  return {positions[at], index(normals), index(uvs), index(colors)};
}

void Polygons::add_points(const VertexLists& lists) {
  for (std::uint32_t index = 0; const dvec3 position : lists.positions) {
    if (glm::all(glm::lessThanEqual(glm::abs(position), dvec3(max_magnitude)))) add({index}, /*is_last=*/true);
    ++index;
  }
}

void decode_vertex_colors(std::deque<Vec3>& colors, float full_scale) {
  const auto is_byte = [](float channel) { return channel >= 2 && std::isfinite(channel); };
  const auto has_bytes = [&](Vec3 color) { return is_byte(color.x) || is_byte(color.y) || is_byte(color.z); };
  if (full_scale == 0) full_scale = std::ranges::any_of(colors, has_bytes) ? 255 : 1;
  const auto decode = [&](float channel) { return optics::srgb_to_linear(std::clamp(channel / full_scale, 0.f, 1.f)); };
  for (Vec3& color : colors) color = {decode(color.x), decode(color.y), decode(color.z)};
}

PlacedMeshes make_meshes(const VertexLists& lists, std::vector<Polygons> parts) {
  // Within this, floats step by less than 0.1 mm, and by less than 1/8,000 of a model that is smaller than a metre.
  constexpr double model_reach = 1024;
  // Parts that share an origin meet without cracks, so one leaves the others only where floats step by over 1 mm.
  constexpr double part_reach = 16384;
  std::vector<Aabb> bounds;
  Aabb whole;
  for (const Polygons& part : parts) whole.grow(bounds.emplace_back(bounds_of_polygons(lists.positions, part)));
  const dvec3 model_origin = origin_for(whole, dvec3(0), model_reach * std::min(longest_side(whole), 1.0));
  PlacedMeshes meshes{.extent = {whole.empty() ? 0 : 2 * glm::length(whole.half_size())}};
  meshes.parts.reserve(parts.size());
  for (std::size_t index = 0; index < parts.size(); ++index) {
    const dvec3 origin = origin_for(bounds[index], model_origin, part_reach);
    meshes.parts.push_back({primitives_of(lists, std::move(parts[index]), origin), origin});
    meshes.extent.points += meshes.parts.back().primitives.points.size();
    meshes.extent.segments += meshes.parts.back().primitives.segments.size() / 2;
  }
  return meshes;
}

}  // namespace rushlight
