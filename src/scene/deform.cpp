// Morph targets and linear blend skinning, as glTF defines them.
#include "scene/deform.hpp"

namespace rushlight {
namespace {

template <class Value>
void displace(std::vector<Value>& values, const std::vector<Vec3>& displacements, float weight) {
  for (std::size_t i = 0; i < std::min(values.size(), displacements.size()); ++i) {
    values[i].x += displacements[i].x * weight;
    values[i].y += displacements[i].y * weight;
    values[i].z += displacements[i].z * weight;
  }
}

// The inverse transpose but for its scale, which a joint that is scaled to nothing also has.
dmat3 normal_matrix(const dmat3& m) {
  const dmat3 cofactors(glm::cross(m[1], m[2]), glm::cross(m[2], m[0]), glm::cross(m[0], m[1]));
  return glm::dot(m[0], cofactors[0]) < 0 ? -cofactors : cofactors;
}

}  // namespace

DeformedVertices deform(const Mesh& mesh, const Pose& pose) {
  DeformedVertices out{mesh.positions, mesh.normals, mesh.tangents};
  for (std::size_t target = 0; target < pose.morph_weights.size(); ++target) {
    const float weight = pose.morph_weights[target];
    if (weight == 0) continue;
    displace(out.positions, mesh.morph_targets[target].positions, weight);
    displace(out.normals, mesh.morph_targets[target].normals, weight);
    displace(out.tangents, mesh.morph_targets[target].tangents, weight);
  }
  const std::size_t influences = pose.joints.empty() ? 0 : influences_per_vertex(mesh);
  for (std::size_t vertex = 0; vertex < out.positions.size(); ++vertex) {
    glm::mat4x3 matrix(influences == 0 ? 1.0f : 0.0f);
    for (std::size_t i = vertex * influences; i < (vertex + 1) * influences; ++i) {
      matrix += pose.joints[mesh.joints[i]] * mesh.weights[i];
    }
    const dmat3 linear{mat3(matrix)};
    out.positions[vertex] = to_vec3(matrix * vec4(to_glm(out.positions[vertex]), 1));
    if (!out.normals.empty()) {
      out.normals[vertex] = to_vec3(unit_or_zero(normal_matrix(linear) * dvec3(to_glm(out.normals[vertex]))));
    }
    if (!out.tangents.empty()) {
      Vec4& tangent = out.tangents[vertex];
      const vec3 along = unit_or_zero(linear * dvec3(to_glm(tangent)));
      tangent = {along.x, along.y, along.z, glm::determinant(linear) < 0 ? -tangent.w : tangent.w};
    }
  }
  return out;
}

}  // namespace rushlight
