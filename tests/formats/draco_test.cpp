#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>

#include "gltf_sample.hpp"

namespace rushlight {
namespace {

TEST(Gltf, DracoCompression) {
  const std::vector<Vec3> corners{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(1);
  builder.SetAttributeValuesForFace(builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32),
                                    draco::FaceIndex(0), &corners[0], &corners[1], &corners[2]);
  draco::Encoder encoder;
  encoder.SetEncodingMethod(draco::MESH_SEQUENTIAL_ENCODING);
  draco::EncoderBuffer packed;
  ASSERT_TRUE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &packed).ok());
  GltfSample sample;
  sample.view(*packed.buffer());
  sample.members["accessors"] = R"([{"componentType": 5126, "type": "VEC3", "count": 3}])";
  sample.primitive(R"("attributes": {"POSITION": 0},
      "extensions": {"KHR_draco_mesh_compression": {"bufferView": 1, "attributes": {"POSITION": 0}}})");
  EXPECT_EQ(sample.mesh().positions, corners);
  sample.buffer[36] = 0;
  EXPECT_TRUE(fails_with("compressed data is damaged", [&] { sample.load(); }));
}

}  // namespace
}  // namespace rushlight
