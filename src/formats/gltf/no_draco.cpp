// In place of draco.cpp, in a build without Draco.
#include "formats/gltf/accessor.hpp"

namespace rushlight::gltf {

std::optional<DracoPrimitive> decompress_draco(File& file, const Json& primitive) {
  const Json compression = primitive["extensions"]["KHR_draco_mesh_compression"];
  // The extension lets a file hold an uncompressed copy as well.
  if (!compression || file.item("accessors", primitive["attributes"]["POSITION"])["bufferView"]) return std::nullopt;
  compression.fail("this build does not read Draco; export it uncompressed, or configure with -DRUSHLIGHT_DRACO=ON");
}

}  // namespace rushlight::gltf
