#include "demos/city/piece.hpp"

namespace rushlight::demos::city {

ObjectId Piece::place(Scene& scene, const Transform& transform, CastShadows shadows) const {
  const ObjectId root = body.place(scene, transform, shadows);
  for (const auto& [mesh, material] : glow.parts)
    scene.add(Object{.mesh = mesh, .material = material, .parent = root, .cast_shadows = CastShadows::disabled});
  for (Light light : lights) {
    std::visit([&](auto& any) { any.parent = root; }, light);
    scene.add(light);
  }
  return root;
}

void PieceBuilder::lamp(vec3 position, Color color, float candela, float range, float radius) {
  lights.emplace_back(PointLight{
      .position = to_point(position), .intensity = candela, .color = color, .range = range, .radius = radius});
}

void PieceBuilder::spot(vec3 position, vec3 direction, Color color, float candela, float range, float angle) {
  lights.emplace_back(SpotLight{.position = to_point(position),
                                .direction = to_vec3(direction),
                                .intensity = candela,
                                .color = color,
                                .range = range,
                                .outer_angle = angle,
                                .radius = 0.05f});
}

void PieceBuilder::bulb(MaterialId material, vec3 position, float radius, int segments) {
  glow.add(material, Sphere{radius, segments}, at(position));
}

Piece PieceBuilder::build(Scene& scene) {
  return {body.build(scene), glow.build(scene), std::move(lights)};
}

void Face::box(PropBuilder& prop, MaterialId material, vec3 from, vec3 to) const {
  prop.add(material, Box{to_vec3(glm::abs(to - from))}, at(point((from + to) / 2.0f), std::atan2(-right.z, right.x)));
}

void Face::pier(PropBuilder& prop, MaterialId material, vec3 from, vec3 to) const {
  const std::array feet{point(from), point({from.x, from.y, to.z}), point({to.x, from.y, to.z}),
                        point({to.x, from.y, from.z})};
  const vec3 up(0, to.y - from.y, 0);
  for (std::size_t side = 0; side < 3; ++side)
    prop.add(material, quadrilateral({feet[side], feet[side + 1], feet[side + 1] + up, feet[side] + up}));
}

void Face::panel(PropBuilder& prop, MaterialId material, vec2 from, vec2 to, float z, vec2 top_left,
                 vec2 extent) const {
  const std::array corners{point({from, z}), point({to.x, from.y, z}), point({to, z}), point({from.x, to.y, z})};
  prop.add(material, quadrilateral(corners, top_left, extent), {}, true);
}

Plan Plan::grown(float metres) const {
  return {half + metres, corner_steps > 0 ? std::max(corner + metres, 0.5f) : 0, corner_steps};
}

std::vector<Face> Plan::faces() const {
  std::vector<vec3> outline;
  float start = -pi / 2;
  for (const vec2 side : {vec2(-1, 1), vec2(1, 1), vec2(1, -1), vec2(-1, -1)}) {
    for (int step = 0; step <= corner_steps; ++step) {
      const float angle = start + pi / 2 * static_cast<float>(step) / static_cast<float>(std::max(corner_steps, 1));
      const vec2 point = side * (half - corner) + corner * vec2(std::sin(angle), std::cos(angle));
      outline.emplace_back(point.x, 0, point.y);
    }
    start += pi / 2;
  }
  std::vector<Face> all;
  for (std::size_t index = 0; index < outline.size(); ++index) {
    const vec3 along = outline[(index + 1) % outline.size()] - outline[index];
    if (glm::length(along) > 0.01f) all.push_back({outline[index], glm::normalize(along), glm::length(along)});
  }
  return all;
}

void Plan::extrude(PropBuilder& prop, MaterialId material, float bottom, float top, float top_scale) const {
  const std::vector<Face> sides = faces();
  const auto low = [&](std::size_t index) { return sides[index % sides.size()].left + vec3(0, bottom, 0); };
  const auto high = [&](std::size_t index) { return sides[index % sides.size()].left * top_scale + vec3(0, top, 0); };
  for (std::size_t side = 0; side < sides.size(); ++side)
    prop.add(material, quadrilateral({low(side), low(side + 1), high(side + 1), high(side)}));
  for (std::size_t side = 1; side + 2 < sides.size(); side += 2) {  // The count is even.
    prop.add(material, quadrilateral({high(0), high(side), high(side + 1), high(side + 2)}));
    prop.add(material, quadrilateral({low(0), low(side + 2), low(side + 1), low(side)}));
  }
}

Mesh quadrilateral(const std::array<vec3, 4>& corners, vec2 top_left, vec2 extent) {
  constexpr std::array<vec2, 4> in_texture{vec2(0, 1), vec2(1, 1), vec2(1, 0), vec2(0, 0)};
  Mesh mesh{.indices = {0, 1, 2, 0, 2, 3}};
  mesh.normals.assign(4, to_vec3(glm::normalize(glm::cross(corners[2] - corners[0], corners[3] - corners[1]))));
  for (std::size_t corner = 0; corner < 4; ++corner) {
    const vec2 uv = top_left + extent * in_texture[corner];
    mesh.positions.push_back(to_vec3(corners[corner]));
    mesh.uvs[0].push_back({uv.x, uv.y});
  }
  return mesh;
}

}  // namespace rushlight::demos::city
