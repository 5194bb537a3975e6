// One primitive's accessors, made into a Mesh.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/checks.hpp"
#include "formats/gltf/accessor.hpp"
#include "formats/gltf/parts.hpp"

namespace rushlight::gltf {
namespace {

std::vector<std::uint32_t> segments_along(std::span<const std::uint32_t> corners, bool loop) {
  std::vector<std::uint32_t> ends;
  for (std::size_t i = 1; i < corners.size(); ++i) ends.insert(ends.end(), {corners[i - 1], corners[i]});
  if (loop && corners.size() > 2) ends.insert(ends.end(), {corners.back(), corners.front()});
  return ends;
}

std::vector<std::uint32_t> triangulated(std::span<const std::uint32_t> corners, bool fan) {
  std::vector<std::uint32_t> indices;
  for (std::size_t i = 0; i + 2 < corners.size(); ++i) {
    const auto [a, b, c] = fan ? std::array{corners[i + 1], corners[i + 2], corners[0]}
                               : std::array{corners[i], corners[i + 1 + i % 2], corners[i + 2 - i % 2]};
    if (a != b && b != c && c != a) indices.insert(indices.end(), {a, b, c});
  }
  return indices;
}

class PrimitiveReader {
 public:
  PrimitiveReader(File& file, const Json& primitive) : file_(file), json_(primitive) {}

  Mesh read(Mode mode, UvSets uv_sets) {
    std::optional<DracoPrimitive> unpacked = decompress_draco(file_, json_);
    const bool compressed = unpacked.has_value();
    if (compressed) draco_ = std::move(*unpacked);
    const Json attributes = json_["attributes"];
    const Accessor positions = open(attributes["POSITION"], 3, 3);
    vertex_count_ = positions.count();
    mesh_.indices = compressed ? std::move(draco_.indices) : read_indices(mode);
    if (mesh_.indices.empty()) return {};
    choose_vertices();

    mesh_.positions = values<Vec3>(positions, attributes["POSITION"], {}, /*mend=*/false);
    mesh_.normals = attribute<Vec3>(attributes["NORMAL"]);
    if (!mesh_.normals.empty()) mesh_.tangents = attribute<Vec4>(attributes["TANGENT"], 3, {0, 0, 0, 1});
    for (const int set : {0, 1}) mesh_.uvs[set] = attribute<Vec2>(attributes[fmt::format("TEXCOORD_{}", uv_sets[set])]);
    read_colors(attributes["COLOR_0"]);
    if (attributes["COLOR_1"]) file_.warn_once("skipped COLOR_1; only the first set of vertex colours is used");
    read_influences(attributes);
    draco_.attributes.clear();  // Morph targets are never compressed.
    for (const Json& target : json_["targets"].items()) read_morph_target(target);
    return std::move(mesh_);
  }

 private:
  Accessor open(const Json& reference, int fewest, int most) {
    const auto found = draco_.attributes.find(reference.key());
    if (found == draco_.attributes.end()) return {file_, reference, fewest, most};
    if (found->second.components() < fewest) reference.fail("has too few components");
    return std::move(draco_.attributes.extract(found).mapped());
  }

  std::vector<std::uint32_t> read_indices(Mode mode) {
    std::vector<std::uint32_t> corners;
    const std::size_t bytes_per_corner = mode == triangles ? 4 : 16;
    if (const Json reference = json_["indices"]) {
      const Accessor accessor(file_, reference, 1);
      file_.spend(accessor.count() * bytes_per_corner, reference);
      corners = reference.at_place([&] { return accessor.integers(); });
    } else {
      file_.spend(vertex_count_ * bytes_per_corner, json_);
      corners.resize(vertex_count_);
      std::iota(corners.begin(), corners.end(), 0);
    }
    if (mode == points) return corners;
    if (mode == line_loop || mode == line_strip) return segments_along(corners, mode == line_loop);
    if (mode == lines) {
      if (corners.size() % 2 != 0) file_.warn_once("skipped indices that are left over after the last line");
      corners.resize(corners.size() / 2 * 2);
      return corners;
    }
    if (mode != triangles) return triangulated(corners, mode == triangle_fan);
    if (corners.size() % 3 != 0) file_.warn_once("skipped indices that are left over after the last triangle");
    corners.resize(corners.size() / 3 * 3);
    return corners;
  }

  // Many primitives may index one large list of vertices. Each keeps only its own, or memory would grow as a square.
  void choose_vertices() {
    if (const std::uint32_t highest = std::ranges::max(mesh_.indices); highest >= vertex_count_) {
      json_["indices"].fail("index {} is out of range: there are {} vertices", highest, vertex_count_);
    }
    if (mesh_.indices.size() >= vertex_count_) return;
    picks_ = mesh_.indices;
    std::ranges::sort(picks_);
    picks_.erase(std::unique(picks_.begin(), picks_.end()), picks_.end());
    for (std::uint32_t& index : mesh_.indices) index = std::ranges::lower_bound(picks_, index) - picks_.begin();
  }

  // Exporters write NaN for the normals and tangents of degenerate triangles; `mend` makes those zero.
  template <class Value>
  std::vector<Value> values(const Accessor& accessor, const Json& place, Value fill = {}, bool mend = true) {
    constexpr int width = sizeof(Value) / sizeof(float);
    if (accessor.count() < vertex_count_) place.fail("has {} values for {} positions", accessor.count(), vertex_count_);
    const std::size_t count = picks_.empty() ? accessor.count() : picks_.size();
    file_.spend(count * sizeof(Value), place);
    std::vector<Value> result(count, fill);
    auto* floats = reinterpret_cast<float*>(result.data());
    accessor.read(floats, width, picks_.empty() ? nullptr : &picks_);
    for (std::size_t i = 0; mend && i < count * width; ++i) {
      if (!(std::abs(floats[i]) <= max_magnitude)) floats[i] = 0;
    }
    result.resize(picks_.empty() ? vertex_count_ : count);
    return result;
  }

  template <class Value>
  std::vector<Value> attribute(const Json& reference, int fewest = sizeof(Value) / sizeof(float), Value fill = {}) {
    return reference ? values(open(reference, fewest, 4), reference, fill) : std::vector<Value>{};
  }

  std::vector<Vec4> fractions(const Json& reference, int fewest, Vec4 fill) {
    Accessor accessor = open(reference, fewest, 4);
    accessor.assume_normalized();
    return values(accessor, reference, fill);
  }

  void read_colors(const Json& reference) {
    if (reference) mesh_.colors = fractions(reference, 3, {1, 1, 1, 1});
    for (Vec4& color : mesh_.colors) {
      for (float* channel : {&color.x, &color.y, &color.z, &color.w}) *channel = std::clamp(*channel, 0.0f, 1.0f);
    }
  }

  void read_influences(const Json& attributes) {
    const auto member = [&](std::string_view name, std::size_t set) {
      return attributes[fmt::format("{}_{}", name, set)];
    };
    std::size_t sets = 0;
    while (member("JOINTS", sets) && member("WEIGHTS", sets)) ++sets;
    const std::size_t total = mesh_.positions.size() * 4 * sets;
    file_.spend(total * 6, attributes);
    mesh_.joints.resize(total);
    mesh_.weights.resize(total);
    for (std::size_t set = 0; set < sets; ++set) {
      const auto joints = attribute<std::array<float, 4>>(member("JOINTS", set));
      const std::vector<Vec4> weights = fractions(member("WEIGHTS", set), 4, {});
      for (std::size_t vertex = 0; vertex < joints.size(); ++vertex) {
        const auto [x, y, z, w] = weights[vertex];
        for (std::size_t i = 0; const float weight : {x, y, z, w}) {
          const std::size_t place = (vertex * sets + set) * 4 + i;
          const float joint = joints[vertex][i++];
          if (weight <= 0) continue;  // Its joint is often rubbish.
          mesh_.joints[place] = static_cast<std::uint16_t>(std::clamp(joint, 0.0f, 65535.0f));
          mesh_.weights[place] = weight;
        }
      }
    }
  }

  void read_morph_target(const Json& json) {
    MorphTarget& target = mesh_.morph_targets.emplace_back();
    for (const Json& member : json.members()) {
      if (member.key() == "POSITION") {
        target.positions = attribute<Vec3>(member);
      } else if (member.key() == "NORMAL") {
        if (!mesh_.normals.empty()) target.normals = attribute<Vec3>(member);
      } else if (member.key() == "TANGENT") {
        if (!mesh_.tangents.empty()) target.tangents = attribute<Vec3>(member);
      } else {
        file_.warn_once(fmt::format("skipped morph targets of {}", member.key()));
      }
    }
  }

  File& file_;
  Json json_;
  DracoPrimitive draco_;
  std::size_t vertex_count_ = 0;
  std::vector<std::uint32_t> picks_;  ///< The vertices to keep; empty for all.
  Mesh mesh_;
};

}  // namespace

Mode mode_of(const Json& primitive) {
  return static_cast<Mode>(primitive["mode"].integer_or(triangles, points, triangle_fan));
}

Primitives read_primitive(File& file, const Json& primitive, UvSets uv_sets) {
  const Mode mode = mode_of(primitive);
  if (!primitive["attributes"]["POSITION"]) {
    file.warn_once("skipped primitives that have no positions");
  } else if (mode < triangles && primitive["extensions"]["KHR_draco_mesh_compression"]) {
    file.warn_once("skipped points and lines under KHR_draco_mesh_compression, which is only for triangles");
  } else {
    Primitives read{PrimitiveReader(file, primitive).read(mode, uv_sets)};
    if (mode < triangles) (mode == points ? read.points : read.segments).swap(read.mesh.indices);
    return read;
  }
  return {};
}

}  // namespace rushlight::gltf
