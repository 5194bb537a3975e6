#include "formats/gltf/accessor.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

namespace rushlight::gltf {
namespace {

/// Calls `work` with a value of the C++ type that `type` stands for.
template <class Work>
auto with_type(ComponentType type, Work&& work) {
  switch (type) {
    case ComponentType::int8: return work(std::int8_t{});
    case ComponentType::uint8: return work(std::uint8_t{});
    case ComponentType::int16: return work(std::int16_t{});
    case ComponentType::uint16: return work(std::uint16_t{});
    case ComponentType::int32: return work(std::int32_t{});
    case ComponentType::uint32: return work(std::uint32_t{});
    default: return work(float{});
  }
}

ComponentType component_type(const Json& json) {
  return static_cast<ComponentType>(json["componentType"].integer(5120, 5126));
}

}  // namespace

Accessor::Accessor(File& file, const Json& reference, int fewest, int most) {
  const Json json = file.item("accessors", reference);
  type_ = component_type(json);
  constexpr std::array component_counts{1, 2, 3, 4, 16};
  components_ = component_counts[json["type"].choice({"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4"})];
  if (components_ < fewest || components_ > most) {
    reference.fail("{} has the wrong type, {}", json.path(), json["type"].string());
  }
  normalized_ = json["normalized"].boolean_or(false);
  count_ = json["count"].integer(0, std::numeric_limits<std::uint32_t>::max());
  if (json["bufferView"]) locate(file, json);
  if (json["bufferView"] && !json["sparse"]) return;

  file.spend(count_ * element_bytes(), json);
  owned_.resize(count_ * element_bytes());
  for (std::size_t i = 0; i < count_ && !bytes_.empty(); ++i) {
    std::memcpy(&owned_[i * element_bytes()], &bytes_[i * stride_], element_bytes());
  }
  bytes_ = owned_;
  stride_ = element_bytes();
  if (json["sparse"]) apply_sparse(file, json["sparse"]);
}

Accessor::Accessor(std::vector<std::byte> bytes, ComponentType type, int components, bool normalized)
    : owned_(std::move(bytes)), bytes_(owned_), type_(type), components_(components), normalized_(normalized) {
  stride_ = element_bytes();
  count_ = owned_.size() / stride_;
}

std::size_t Accessor::element_bytes() const {
  return components_ * with_type(type_, [](auto component) { return sizeof component; });
}

void Accessor::locate(File& file, const Json& json) {
  const Bytes view = file.buffer_view(json["bufferView"]);
  const Json stride = file.item("bufferViews", json["bufferView"])["byteStride"];
  stride_ = stride.integer_or(0, 0, 1 << 16);
  if (stride_ == 0) stride_ = element_bytes();
  if (stride_ < element_bytes()) stride.fail("is less than the {} bytes of an element", element_bytes());
  const std::size_t offset = json["byteOffset"].integer_or(0, 0, max_count);
  const std::size_t length = count_ == 0 ? 0 : (count_ - 1) * stride_ + element_bytes();
  if (offset + length > view.size()) {
    json.fail("is out of range: it ends at byte {}, and its buffer view has {}", offset + length, view.size());
  }
  bytes_ = view.subspan(offset, length);
}

void Accessor::apply_sparse(File& file, const Json& sparse) {
  Accessor places, values;
  places.count_ = values.count_ = sparse["count"].integer(0, static_cast<std::int64_t>(count_));
  places.type_ = component_type(sparse["indices"]);
  values.type_ = type_;
  values.components_ = components_;
  places.locate(file, sparse["indices"]);
  values.locate(file, sparse["values"]);
  const std::vector<std::uint32_t> indices = sparse["indices"].at_place([&] { return places.integers(); });
  for (std::size_t i = 0; i < indices.size(); ++i) {
    if (indices[i] >= count_) sparse["indices"].fail("index {} is out of range: there are {}", indices[i], count_);
    std::memcpy(&owned_[indices[i] * stride_], &values.bytes_[i * values.stride_], stride_);
  }
}

void Accessor::read(float* into, int width, const std::vector<std::uint32_t>* picks) const {
  const std::size_t count = picks ? picks->size() : count_;
  const int components = std::min(width, components_);
  with_type(type_, [&]<class Component>(Component component) {
    for (std::size_t i = 0; i < count; ++i, into += width) {
      const std::byte* from = &bytes_[(picks ? (*picks)[i] : i) * stride_];
      for (int c = 0; c < components; ++c) {
        std::memcpy(&component, from + c * sizeof component, sizeof component);
        into[c] = static_cast<float>(component);
        if constexpr (sizeof component < 4) {
          if (normalized_) into[c] = std::max(into[c] / std::numeric_limits<Component>::max(), -1.0f);
        }
      }
    }
  });
}

std::vector<float> Accessor::floats() const {
  std::vector<float> values(count_ * components_);
  read(values.data(), components_);
  return values;
}

std::vector<std::uint32_t> Accessor::integers() const {
  if (type_ == ComponentType::float32) fail(ErrorCode::format, "must be integers, not floats");
  std::vector<std::uint32_t> values(count_);
  with_type(type_, [&](auto component) {
    for (std::size_t i = 0; i < count_; ++i) {
      std::memcpy(&component, &bytes_[i * stride_], sizeof component);
      values[i] = static_cast<std::uint32_t>(component);
    }
  });
  return values;
}

}  // namespace rushlight::gltf
