#pragma once

#include <optional>

#include "formats/gltf/file.hpp"

namespace rushlight::gltf {

enum class ComponentType { int8 = 5120, uint8, int16, uint16, int32, uint32, float32 };

/// A typed list of elements, checked to lie within its bytes.
class Accessor {
 public:
  /// Throws Error unless it has between `fewest` and `most` components.
  Accessor(File& file, const Json& reference, int fewest, int most);
  Accessor(File& file, const Json& reference, int components) : Accessor(file, reference, components, components) {}
  /// Tightly packed elements from a decompressor.
  Accessor(std::vector<std::byte> bytes, ComponentType type, int components, bool normalized);
  Accessor(Accessor&&) = default;
  Accessor& operator=(Accessor&&) = default;

  std::size_t count() const { return count_; }
  int components() const { return components_; }
  /// Makes 8 and 16-bit integers stand for fractions, for data that can mean nothing else.
  void assume_normalized() { normalized_ = true; }

  /// Writes the first components of each element, at most `width` of them, `width` apart. With `picks`, it takes
  /// only those elements.
  void read(float* into, int width, const std::vector<std::uint32_t>* picks = nullptr) const;
  std::vector<float> floats() const;
  /// The first component of each element. Throws Error if it is not an integer.
  std::vector<std::uint32_t> integers() const;

 private:
  Accessor() = default;
  std::size_t element_bytes() const;
  void locate(File& file, const Json& json);
  void apply_sparse(File& file, const Json& sparse);

  std::vector<std::byte> owned_;
  Bytes bytes_;
  std::size_t stride_ = 0;
  std::size_t count_ = 0;
  ComponentType type_{};
  int components_ = 1;
  bool normalized_ = false;
};

/// A primitive under KHR_draco_mesh_compression.
struct DracoPrimitive {
  std::vector<std::uint32_t> indices;
  std::map<std::string, Accessor, std::less<>> attributes;
};

/// Nothing if the primitive's own accessors are to be read.
std::optional<DracoPrimitive> decompress_draco(File& file, const Json& primitive);

}  // namespace rushlight::gltf
