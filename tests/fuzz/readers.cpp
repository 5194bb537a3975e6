// libFuzzer targets for the parsers that are our own. Any outcome but a scene, an image or an Error is a finding.
#include "formats/flat/readers.hpp"
#include <fstream>
#include <sstream>

#include <zlib.h>

#include "core/files.hpp"
#include "formats/flat/tiled_element.hpp"
#include "formats/gltf/gltf.hpp"
#include "formats/ies.hpp"
#include "formats/obj/mtl.hpp"
#include "formats/obj/obj.hpp"
#include "formats/phong/converter.hpp"
#include "formats/ply/ply.hpp"
#include "formats/scene_file/scene_file.hpp"
#include "image/codecs.hpp"
#include "rushlight/renderer.hpp"
#include "scene/deform.hpp"
#include "support/scratch_folder.hpp"
#include "trace/film/film_file.hpp"

namespace rushlight::fuzz {

// A load's references remember each name, so every input gets its own.
References samples() {
  return References(TESTS_FOLDER "/formats/samples/fuzz", {.confined = true});
}

References flat_samples() {
  return References(TESTS_FOLDER "/flat/samples/fuzz", {.confined = true});
}

/// Does with a scene what every renderer does first.
void use(Scene& scene) {
  scene.set_time(0.7);
  for (const ObjectId copy : scene.copies()) {
    const std::vector<std::string> variants = scene.variants(scene.model_of(copy));
    if (!variants.empty()) scene.set_variant(copy, variants.back());
  }
  const SceneData& data = SceneData::of(scene);
  data.objects.for_each([&](ObjectId, const ObjectRecord& record) {
    if (record.pose) deform(data.meshes[record.object.mesh].mesh, *record.pose);
  });
  data.index.objects(data);
  framing_camera(scene, {16, 9});
}

References model_samples() {
  return samples().from_model(TESTS_FOLDER "/formats/samples/fuzz");
}

void gltf(Bytes bytes) {
  Scene scene;
  scene.place(read_gltf(scene, "fuzz.glb", {bytes.begin(), bytes.end()}, model_samples()));
  use(scene);
}

void obj(Bytes bytes) {
  Scene scene;
  std::istringstream file{std::string(as_text(bytes))};
  scene.place(read_obj(scene, "fuzz.obj", file, model_samples()));
  use(scene);
}

void mtl(Bytes bytes) {
  std::istringstream file{std::string(as_text(bytes))};
  const References references = model_samples();
  obj::Library library;
  Omissions omissions;
  obj::read_mtl(file, references, library, omissions);
  Scene scene;
  Model model;
  phong::Converter converter(scene, model, "fuzz.mtl", omissions,
                             [&](const std::string& name) { return read_image(references.resolve(name)); });
  for (const auto& [name, material] : library.materials) converter.add_mesh({tessellate(Quad{})}, {}, material);
  omissions.warn_of_each("fuzz.mtl");
}

void ply(Bytes bytes) {
  Scene scene;
  scene.place(read_ply(scene, "fuzz.ply", {bytes.begin(), bytes.end()}, model_samples()));
  use(scene);
}

void scene_file(Bytes bytes) {
  Scene scene = read_scene_file(JsonDocument(bytes), samples());
  use(scene);
}

void image(Bytes bytes) {
  if (as_text(bytes).starts_with("#?") || as_text(bytes).starts_with("P")) decode_image(bytes);
}

/// A few bytes may rightly claim the largest image, which would only slow the search.
void ktx2(Bytes bytes) {
  const auto [width, height] = claimed_ktx2_size(bytes);
  if (width * height <= 1 << 18) decode_ktx2(bytes, "fuzz.ktx2");
}

void ies(Bytes bytes) {
  Scene scene;
  const ProfileId profile = scene.add(read_ies(bytes));
  // Baking is slow, so only some inputs get that far.
  if (bytes.size() % 64 == 0) scene.add(PointLight{.profile = profile});
}

void use(flat::Draft draft) {
  draft.sheets.unpack(draft.level.scene);
  static flat::Renderer renderer;
  const flat::Level& level = draft.level;
  renderer.image(level.scene, {.size = {16, 16}, .position = level.view.position, .time = 0.7, .threads = 1});
}

void tmx(Bytes bytes) {
  use(flat::read_tiled(flat::read_xml(bytes), flat_samples(), {}));
}

void tmj(Bytes bytes) {
  use(flat::read_tiled(flat::to_element(JsonDocument(bytes).root()), flat_samples(), {}));
}

void ldtk(Bytes bytes) {
  use(flat::read_ldtk(JsonDocument(bytes).root(), flat_samples(), {}));
}

void flat_scene_file(Bytes bytes) {
  use(flat::read_scene_file(JsonDocument(bytes), flat_samples()));
}

/// The checksum is mended, or no mutation would get past it.
void film(Bytes bytes) {
  static const ScratchFolder folder;
  const auto crc = static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
  std::ofstream(folder / "a.film", std::ios::binary) << as_text(bytes) << as_text(std::as_bytes(std::span(&crc, 1)));
  trace::read_film(folder / "a.film", {1, 1});
}

void (*reader)(Bytes) = nullptr;

}  // namespace rushlight::fuzz

/// The program's name says which reader it is for.
extern "C" int LLVMFuzzerInitialize(int*, char*** words) {
  using namespace rushlight::fuzz;
  const std::map<std::string, decltype(reader)> readers{{"fuzz_gltf", gltf},
                                                        {"fuzz_obj", obj},
                                                        {"fuzz_mtl", mtl},
                                                        {"fuzz_ply", ply},
                                                        {"fuzz_scene_file", scene_file},
                                                        {"fuzz_image", image},
                                                        {"fuzz_ktx2", ktx2},
                                                        {"fuzz_ies", ies},
                                                        {"fuzz_film", film},
                                                        {"fuzz_tmx", tmx},
                                                        {"fuzz_tmj", tmj},
                                                        {"fuzz_ldtk", ldtk},
                                                        {"fuzz_flat_scene_file", flat_scene_file}};
  reader = readers.at(std::filesystem::path(**words).stem().string());
  rushlight::set_warning_handler([](std::string_view) {});
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rushlight;
  try {
    fuzz::reader(std::as_bytes(std::span(data, size)));
  } catch (const Error&) {
  }
  return 0;
}
