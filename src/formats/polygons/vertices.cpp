#include "formats/polygons/vertices.hpp"

namespace rushlight {

Mesh pick_vertices(const Mesh& mesh, std::span<const std::uint32_t> picks) {
  const auto pick = [&]<class Value>(const std::vector<Value>& values) {
    std::vector<Value> picked;
    if (values.empty()) return picked;
    const std::size_t each = values.size() / mesh.positions.size();
    picked.reserve(picks.size() * each);
    for (const std::uint32_t vertex : picks) {
      for (std::size_t i = 0; i < each; ++i) picked.push_back(values[vertex * each + i]);
    }
    return picked;
  };
  Mesh result{.positions = pick(mesh.positions),
              .normals = pick(mesh.normals),
              .tangents = pick(mesh.tangents),
              .uvs = {pick(mesh.uvs[0]), pick(mesh.uvs[1])},
              .colors = pick(mesh.colors),
              .joints = pick(mesh.joints),
              .weights = pick(mesh.weights)};
  for (const MorphTarget& target : mesh.morph_targets)
    result.morph_targets.push_back({pick(target.positions), pick(target.normals), pick(target.tangents)});
  return result;
}

}  // namespace rushlight
