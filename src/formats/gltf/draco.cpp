// KHR_draco_mesh_compression.
#include <draco/compression/decode.h>

#include "formats/gltf/accessor.hpp"

namespace rushlight::gltf {
namespace {

std::optional<ComponentType> component_type(draco::DataType type) {
  switch (type) {
    case draco::DT_INT8: return ComponentType::int8;
    case draco::DT_UINT8: return ComponentType::uint8;
    case draco::DT_INT16: return ComponentType::int16;
    case draco::DT_UINT16: return ComponentType::uint16;
    case draco::DT_INT32: return ComponentType::int32;
    case draco::DT_UINT32: return ComponentType::uint32;
    case draco::DT_FLOAT32: return ComponentType::float32;
    default: return std::nullopt;
  }
}

Accessor unpack(File& file, const draco::Mesh& mesh, const Json& id, bool normalized) {
  const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(id.integer(0, 1 << 30));
  if (!attribute) id.fail("the compressed mesh has no such attribute");
  const std::optional<ComponentType> type = component_type(attribute->data_type());
  if (!type || attribute->num_components() == 0) id.fail("has a type that glTF does not allow");
  const std::size_t stride = attribute->byte_stride();
  file.spend(stride * mesh.num_points(), id);
  std::vector<std::byte> bytes(stride * mesh.num_points());
  for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
    if (attribute->mapped_index(point).value() >= attribute->size()) id.fail("the compressed data is damaged");
    attribute->GetMappedValue(point, &bytes[point.value() * stride]);
  }
  return {std::move(bytes), *type, attribute->num_components(), normalized};
}

}  // namespace

std::optional<DracoPrimitive> decompress_draco(File& file, const Json& primitive) {
  const Json compression = primitive["extensions"]["KHR_draco_mesh_compression"];
  if (!compression) return std::nullopt;
  const Bytes bytes = file.buffer_view(compression["bufferView"]);
  draco::DecoderBuffer buffer;
  buffer.Init(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) compression.fail("the compressed data is damaged: {}", decoded.status().error_msg());
  const draco::Mesh& mesh = *decoded.value();

  DracoPrimitive result;
  result.indices.reserve(std::size_t{3} * mesh.num_faces());
  for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh.face(face)) result.indices.push_back(corner.value());
  }
  for (const Json& id : compression["attributes"].members()) {
    const Json declared = primitive["attributes"][id.key()];
    if (!declared) continue;
    const bool normalized = file.item("accessors", declared)["normalized"].boolean_or(false);
    result.attributes.emplace(id.key(), unpack(file, mesh, id, normalized));
  }
  return result;
}

}  // namespace rushlight::gltf
