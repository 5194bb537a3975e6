#pragma once

#include <map>

#include "rushlight/load.hpp"
#include "support/errors.hpp"
#include "support/geometry.hpp"
#include "support/scratch_folder.hpp"

namespace rushlight {

/// A glTF file to change and load. It starts as one node with one triangle, whose positions are accessor 0.
class GltfSample {
 public:
  GltfSample() { floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0}); }

  /// Adds a buffer view. Views and accessors count up from 1.
  template <class Value>
  void view(const std::vector<Value>& values, std::string_view more = "") {
    append("bufferViews", fmt::format(R"({{"buffer": 0, "byteOffset": {}, "byteLength": {}{}}})", buffer.size(),
                                      values.size() * sizeof(Value), more));
    buffer += as_text(std::as_bytes(std::span(values)));
    buffer.resize((buffer.size() + 3) / 4 * 4);
    ++views_;
  }

  /// Adds a view, and an accessor for all of it.
  template <class Value>
  void accessor(int component_type, const std::string& type, const std::vector<Value>& values,
                std::string_view more = "") {
    const std::size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
    append("accessors", fmt::format(R"({{"bufferView": {}, "componentType": {}, "type": "{}", "count": {}{}}})", views_,
                                    component_type, type, values.size() / width, more));
    view(values);
  }
  void floats(const std::string& type, const std::vector<float>& values) { accessor(5126, type, values); }

  void append(const std::string& list, const std::string& item) {
    std::string& text = members[list];
    text = (text.empty() ? "[" : text.substr(0, text.size() - 1) + ", ") + item + "]";
  }
  void primitive(const std::string& content) { members["meshes"] = R"([{"primitives": [{)" + content + "}]}]"; }

  std::string json(std::string_view buffer_uri = R"("uri": "data.bin",)") const {
    std::string text = fmt::format(R"({{"buffers": [{{{} "byteLength": {}}}])", buffer_uri, buffer.size());
    for (const auto& [key, value] : members) text += fmt::format(",\n\"{}\": {}", key, value);
    return text + "}";
  }

  std::string glb() const {
    const auto word = [](std::size_t value) {
      return std::string(std::bit_cast<std::array<char, 8>>(value).data(), 4);
    };
    std::string text = json("");
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const std::string chunks = word(text.size()) + "JSON" + text + word(buffer.size()) + "BIN" + '\0' + buffer;
    return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
  }

  std::filesystem::path save() const {
    folder.write("data.bin", buffer);
    return folder.write("sample.gltf", json());
  }
  Scene load() const { return load_scene(save()); }
  Mesh mesh() const {
    const Scene scene = load();
    return scene.get(scene.meshes().at(0));
  }

  ScratchFolder folder;
  std::string buffer;
  std::map<std::string, std::string> members{{"asset", R"({"version": "2.0"})"},
                                             {"nodes", R"([{"mesh": 0, "name": "it"}])"},
                                             {"meshes", R"([{"primitives": [{"attributes": {"POSITION": 0}}]}])"}};

 private:
  int views_ = 0;
};

/// Where an object puts a point of its own space.
inline dvec3 place_of(const Scene& scene, ObjectId id, dvec3 point = dvec3(0)) {
  return to_affine(scene.world_matrix(id)) * point;
}

}  // namespace rushlight
