// libFuzzer targets for the parsers that are our own. Any outcome but a scene, an image or an Error is a finding.
#include "core/files.hpp"
#include "formats/gltf/gltf.hpp"
#include "formats/scene_file/scene_file.hpp"
#include "image/codecs.hpp"
#include "rushlight/renderer.hpp"
#include "scene/deform.hpp"

namespace rushlight::fuzz {

const References samples{SAMPLES_FOLDER, SAMPLES_FOLDER};

/// Does with a scene what every renderer does first.
void use(Scene& scene) {
  scene.set_time(0.7);
  const SceneData& data = SceneData::of(scene);
  data.objects.for_each([&](ObjectId, const ObjectRecord& record) {
    if (record.pose) deform(data.meshes[record.object.mesh].mesh, *record.pose);
  });
  data.index.objects(data);
  framing_camera(scene, {16, 9});
}

void gltf(Bytes bytes) {
  Scene scene;
  scene.place(read_gltf(scene, "fuzz.glb", {bytes.begin(), bytes.end()}, samples));
  use(scene);
}

void scene_file(Bytes bytes) {
  Scene scene = read_scene_file(JsonDocument(bytes), samples);
  use(scene);
}

void image(Bytes bytes) {
  if (as_text(bytes).starts_with("#?") || as_text(bytes).starts_with("P")) decode_image(bytes);
}

}  // namespace rushlight::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rushlight;
  set_warning_handler([](std::string_view) {});
  try {
    fuzz::READER(std::as_bytes(std::span(data, size)));
  } catch (const Error&) {
  }
  return 0;
}
