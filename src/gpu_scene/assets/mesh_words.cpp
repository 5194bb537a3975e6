#include "gpu_scene/assets/mesh_words.hpp"

#include <cstring>

#include "gpu_scene/packing.h"
#include "scene/scene_data.hpp"

namespace rushlight::gpu_scene {

MeshWords lay_out_words(const Mesh& mesh, const MeshletCut& cut, std::uint32_t first_meshlet,
                        std::uint32_t first_word) {
  std::size_t count = cut.corners.size();
  const auto place = [&](std::size_t words_for_vertex) {
    return static_cast<std::uint32_t>(first_word +
                                      std::exchange(count, count + words_for_vertex * cut.vertices.size()));
  };
  const auto place_of = [&](const auto& values, std::size_t words) { return values.empty() ? ABSENT : place(words); };
  const auto influences = static_cast<std::uint32_t>(influences_per_vertex(mesh));
  return {{.first_meshlet = first_meshlet,
           .meshlet_count = static_cast<std::uint32_t>(cut.meshlets.size()),
           .positions = place(3),
           .normals = place_of(mesh.normals, 1),
           .tangents = place_of(mesh.tangents, 1),
           .colors = place_of(mesh.colors, 2),
           .uvs = {place_of(mesh.uvs[0], 2), place_of(mesh.uvs[1], 2)}},
          {.vertex_count = static_cast<std::uint32_t>(cut.vertices.size()),
           .influences = influences,
           .skin = place(std::size_t{2} * influences),
           .morphs = place(9 * mesh.morph_targets.size())},
          count};
}

void write_words(const Mesh& mesh, const MeshletCut& cut, std::span<std::byte> bytes) {
  std::byte* next = bytes.data();
  const auto put = [&](const auto& value) {
    std::memcpy(next, &value, sizeof value);
    next += sizeof value;
  };
  const auto put_each = [&](const auto& values) {
    if (values.empty()) return;
    for (const std::uint32_t vertex : cut.vertices) put(values[vertex]);
  };
  // The corners of a flat face mostly have one value.
  const auto put_packed = [&](const auto& values, auto pack) {
    if (values.empty()) return;
    auto last = values[0];
    auto packed = pack(to_glm(last));
    for (const std::uint32_t vertex : cut.vertices) {
      if (values[vertex] != last) packed = pack(to_glm(last = values[vertex]));
      put(packed);
    }
  };
  for (const std::uint32_t corners : cut.corners) put(corners);
  put_each(mesh.positions);
  put_packed(mesh.normals, pack_direction);
  put_packed(mesh.tangents, pack_tangent);
  put_packed(mesh.colors, [](vec4 color) {
    const uvec4 bits(glm::clamp(color, 0.0f, 1.0f) * 65535.0f + 0.5f);
    return uvec2(bits.r | bits.g << 16, bits.b | bits.a << 16);
  });
  for (const std::vector<Vec2>& uvs : mesh.uvs) put_each(uvs);

  const std::size_t influences = influences_per_vertex(mesh);
  for (const std::uint32_t vertex : std::span(cut.vertices).first(influences > 0 ? cut.vertices.size() : 0)) {
    for (std::size_t index = vertex * influences; index < (vertex + 1) * influences; ++index) {
      put(std::uint32_t{mesh.joints[index]});
      put(mesh.weights[index]);
    }
  }
  for (const MorphTarget& target : mesh.morph_targets) {
    for (const std::uint32_t vertex : cut.vertices) {
      for (const std::vector<Vec3>* changes : {&target.positions, &target.normals, &target.tangents})
        put(changes->empty() ? Vec3{} : (*changes)[vertex]);
    }
  }
}

}  // namespace rushlight::gpu_scene
