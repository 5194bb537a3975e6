#include "demos/kit.hpp"

#include <algorithm>

#include <tbb/parallel_for.h>

#include "core/random.hpp"

namespace rushlight::demos {

ObjectId Prop::place(Scene& scene, const Transform& transform, CastShadows shadows, ObjectId parent) const {
  const ObjectId root = scene.add(Object{.mesh = parts[0].first,
                                         .material = parts[0].second,
                                         .transform = transform,
                                         .parent = parent,
                                         .cast_shadows = shadows});
  for (const auto& [mesh, material] : std::span(parts).subspan(1)) {
    scene.add(Object{.mesh = mesh, .material = material, .parent = root, .cast_shadows = shadows});
  }
  return root;
}

void PropBuilder::add(MaterialId material, const Mesh& mesh, const Transform& transform, bool own_uvs) {
  auto part = std::ranges::find(parts_, material, &std::pair<MaterialId, Mesh>::first);
  if (part == parts_.end()) part = parts_.insert(part, {material, {}});
  Mesh& joined = part->second;
  const Affine placement = to_affine(transform);
  const dmat3 turn_normals = glm::transpose(inverse(placement).linear);
  for (const std::uint32_t index : mesh.indices) {
    joined.indices.push_back(static_cast<std::uint32_t>(joined.positions.size()) + index);
  }
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    const vec3 p = placement * dvec3(to_glm(mesh.positions[vertex]));
    const vec3 normal = glm::normalize(turn_normals * dvec3(to_glm(mesh.normals[vertex])));
    const vec3 lean = glm::abs(normal);
    joined.positions.push_back(to_vec3(p));
    joined.normals.push_back(to_vec3(normal));
    joined.uvs[0].push_back(own_uvs                             ? mesh.uvs[0][vertex]
                            : lean.y > std::max(lean.x, lean.z) ? Vec2{p.x, p.z}
                                                                : Vec2{lean.x > lean.z ? p.z : p.x, -p.y});
  }
}

void PropBuilder::add(MaterialId material, const Shape& shape, const Transform& transform) {
  add(material, tessellate(shape), transform);
}

void PropBuilder::box(MaterialId material, vec3 from, vec3 to) {
  add(material, Box{to_vec3(glm::abs(to - from))}, at((from + to) / 2.0f));
}

void PropBuilder::rod(MaterialId material, vec3 from, vec3 to, float radius, int segments) {
  add(material, Cylinder{radius, glm::distance(from, to), segments},
      {to_point((from + to) / 2.0f), Rotation::facing(to_vec3(to - from)) * Rotation::about({1, 0, 0}, pi / 2)});
}

Prop PropBuilder::build(Scene& scene) {
  Prop prop;
  for (auto& [material, mesh] : std::exchange(parts_, {}))
    prop.parts.emplace_back(scene.add(std::move(mesh)), material);
  return prop;
}

Mesh lathe(const std::vector<vec2>& outline, int segments) {
  Mesh mesh;
  const auto ring = static_cast<std::uint32_t>(segments + 1);
  for (std::size_t row = 0; row < outline.size(); ++row) {
    const vec2 point = outline[row];
    const vec2 next = outline[std::min(row + 1, outline.size() - 1)];
    const vec2 along = glm::normalize(next - outline[row == 0 ? 0 : row - 1]);
    for (std::uint32_t step = 0; step < ring; ++step) {
      const float angle = 2 * pi * static_cast<float>(step % segments) / static_cast<float>(segments);
      const vec2 out(std::sin(angle), std::cos(angle));
      const auto here = static_cast<std::uint32_t>(mesh.positions.size());
      mesh.positions.push_back({out.x * point.x, point.y, out.y * point.x});
      mesh.normals.push_back({out.x * along.y, -along.x, out.y * along.y});
      if (step + 1 == ring || next == point) continue;
      if (point.x > 0) mesh.indices.insert(mesh.indices.end(), {here, here + 1, here + ring + 1});
      if (next.x > 0) mesh.indices.insert(mesh.indices.end(), {here, here + ring + 1, here + ring});
    }
  }
  return mesh;
}

Transform at(vec3 position, float turn_about_y) {
  return {to_point(position), Rotation::about({0, 1, 0}, turn_about_y)};
}

float tiling_noise(vec2 uv, int cells, int octaves, std::uint32_t seed) {
  float sum = 0;
  float weights = 0;
  for (float weight = 1; octaves-- > 0; cells *= 2, weight *= 0.55f) {
    const vec2 place = glm::fract(uv) * static_cast<float>(cells);
    const vec2 blend = glm::smoothstep(0.0f, 1.0f, glm::fract(place));
    const auto corner = [&](int right, int down) {
      const ivec2 cell = (ivec2(place) + ivec2(right, down)) % cells;
      return Random(std::uint64_t{seed} << 40 | (cell.x + (cell.y + cells) * 4096)).between(0, 1);
    };
    sum += weight * glm::mix(glm::mix(corner(0, 0), corner(1, 0), blend.x),
                             glm::mix(corner(0, 1), corner(1, 1), blend.x), blend.y);
    weights += weight;
  }
  return sum / weights;
}

TextureId add_texture(Scene& scene, int side, const std::function<vec4(vec2 uv)>& texel) {
  Image image({side, side}, 4, PixelType::uint8);
  tbb::parallel_for(0, side, [&](int y) {
    std::uint8_t* out = &image.values<std::uint8_t>()[std::size_t{4} * side * y];
    for (int x = 0; x < side; ++x) {
      const vec4 value = glm::clamp(texel((vec2(x, y) + 0.5f) / static_cast<float>(side)), 0.0f, 1.0f);
      for (int channel = 0; channel < 4; ++channel)
        *out++ = static_cast<std::uint8_t>(std::lround(value[channel] * 255));
    }
  });
  return scene.add(Texture{std::move(image)});
}

TextureId add_normal_map(Scene& scene, int side, const std::function<float(vec2 uv)>& height) {
  const float step = 1 / static_cast<float>(side);
  return add_texture(scene, side, [&](vec2 uv) {
    const float here = height(uv);
    const vec3 normal(here - height(uv + vec2(step, 0)), height(uv + vec2(0, step)) - here, step);
    return vec4(glm::normalize(normal) * 0.5f + 0.5f, 1);
  });
}

TextureMap tiled(TextureId texture, float metres) {
  return {.texture = texture, .scale = {1 / metres, 1 / metres}};
}

}  // namespace rushlight::demos
