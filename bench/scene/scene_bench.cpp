// How the costs of editing, querying and loading a scene grow with its size. Each size is the others' baseline.
#include <cmath>
#include <fstream>

#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <malloc.h>

#include "core/files.hpp"
#include "rushlight/flat.hpp"
#include "rushlight/load.hpp"
#include "rushlight/volumes.hpp"

namespace rushlight {
namespace {

/// Moves 1,000 of a field of boxes by 5 cm, and then perhaps asks what is in a volume.
void move_1000(benchmark::State& state) {
  const auto count = static_cast<int>(state.range(0));
  const int side = static_cast<int>(std::sqrt(count));
  const auto place = [&](int index, double shift) {
    const std::div_t cell = std::div(index, side);
    return Transform{{2.0 * cell.rem + shift, 0, 2.0 * cell.quot}};
  };
  Scene scene;
  const MeshId box = scene.add(Shape(Box{}));
  std::vector<ObjectId> objects;
  for (int index = 0; index < count; ++index) objects.push_back(scene.add(Object{box, {}, place(index, 0)}));
  Trigger trigger({Box{{6, 6, 6}}, {{20, 0, 20}}});
  trigger.update(scene);
  double shift = 0;
  while (state.KeepRunning()) {
    shift += 0.05;
    for (int index = 0; index < count; index += count / 1000) scene.set_transform(objects[index], place(index, shift));
    if (state.range(1)) benchmark::DoNotOptimize(trigger.update(scene));
  }
}
BENCHMARK(move_1000)
    ->ArgsProduct({{10'000, 100'000}, {0, 1}})
    ->ArgNames({"objects", "trigger"})
    ->Iterations(600)
    ->Unit(benchmark::kMillisecond);

enum class LightEdit { each, positions, all_fields };

void edit_lights(benchmark::State& state, LightEdit edit) {
  const auto count = static_cast<std::size_t>(state.range(0));
  Scene scene;
  std::vector<LightId> ids(count);
  for (LightId& id : ids) id = scene.add(SpotLight{});
  std::vector<Point> positions(count);
  const std::vector<Vec3> directions(count, {0, -1, 0});
  const std::vector<Color> colors(count, {1, 0.8f, 0.6f});
  std::vector<float> intensities(count);
  while (state.KeepRunning()) {
    for (Point& position : positions) position.x += 0.05;
    if (edit == LightEdit::each) {
      for (std::size_t index = 0; index < count; ++index) scene.set(ids[index], SpotLight{positions[index]});
    } else if (edit == LightEdit::positions) {
      scene.set_lights(ids, {positions});
    } else {
      for (float& intensity : intensities) ++intensity;
      scene.set_lights(ids, {positions, directions, colors, intensities});
    }
  }
}

void light_counts(benchmark::internal::Benchmark* run) {
  run->ArgName("lights")->Arg(16'384)->Arg(163'840)->Unit(benchmark::kMillisecond);
}
BENCHMARK_CAPTURE(edit_lights, each, LightEdit::each)->Apply(light_counts);
BENCHMARK_CAPTURE(edit_lights, positions, LightEdit::positions)->Apply(light_counts);
BENCHMARK_CAPTURE(edit_lights, all_fields, LightEdit::all_fields)->Apply(light_counts);

void write_gltf(const std::filesystem::path& path, const Mesh& mesh) {
  const auto positions = std::as_bytes(std::span(mesh.positions)), indices = std::as_bytes(std::span(mesh.indices));
  std::ofstream(path.parent_path() / "a.bin", std::ios::binary) << as_text(positions) << as_text(indices);
  std::ofstream(path) << fmt::format(
      R"({{"asset": {{}}, "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "indices": 1}}]}}],
      "buffers": [{{"uri": "a.bin"}}], "bufferViews": [{{"buffer": 0, "byteLength": {}}}], "accessors": [
      {{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": {}}},
      {{"bufferView": 0, "byteOffset": {}, "componentType": 5125, "type": "SCALAR", "count": {}}}]}})",
      positions.size() + indices.size(), mesh.positions.size(), positions.size(), mesh.indices.size());
}

void write_obj(const std::filesystem::path& path, const Mesh& mesh) {
  std::ofstream file(path);
  for (const auto [x, y, z] : mesh.positions) file << fmt::format("v {} {} {}\n", x, y, z);
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    file << fmt::format("f {} {} {}\n", mesh.indices[i] + 1, mesh.indices[i + 1] + 1, mesh.indices[i + 2] + 1);
  }
}

/// With the indices of UVs and normals in each corner, the text is larger than the peak may be.
void write_full_obj(const std::filesystem::path& path, const Mesh& mesh) {
  std::ofstream file(path);
  for (const auto [x, y, z] : mesh.positions) file << fmt::format("v {} {} {}\n", x, y, z);
  for (const auto [u, v] : mesh.uvs[0]) file << fmt::format("vt {} {}\n", u, v);
  for (const auto [x, y, z] : mesh.normals) file << fmt::format("vn {} {} {}\n", x, y, z);
  for (std::size_t i = 0; i < mesh.indices.size(); ++i) {
    file << fmt::format("{1} {0}/{0}/{0}", mesh.indices[i] + 1, i % 3 == 0 ? "\nf" : "");
  }
}

/// Each triangle is an object.
void write_obj_parts(const std::filesystem::path& path, const Mesh& mesh) {
  std::ofstream file(path);
  for (const auto [x, y, z] : mesh.positions) file << fmt::format("v {} {} {}\n", x, y, z);
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    file << fmt::format("o part{}\nf {} {} {}\n", i, mesh.indices[i] + 1, mesh.indices[i + 1] + 1,
                        mesh.indices[i + 2] + 1);
  }
}

/// The process's peak, as Linux keeps it.
double peak_mib() {
  std::ifstream status("/proc/self/status");
  double kib = 0;
  for (std::string word; status >> word && word != "VmHWM:";) continue;
  return status >> kib ? kib / 1024 : 0;
}

void measure_loading(benchmark::State& state, const auto& load) {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << "5";  // Starts the peak afresh.
  const double before = peak_mib();
  while (state.KeepRunning()) load();
  state.counters["peak_MiB"] = peak_mib() - before;
}

void load(benchmark::State& state, const char* name, decltype(write_obj) write) {
  const std::filesystem::path folder = std::filesystem::temp_directory_path() / "rushlight-scene-bench";
  std::filesystem::create_directories(folder);
  write(folder / name, tessellate(Sphere{1, static_cast<int>(std::sqrt(state.range(0)))}));
  measure_loading(state, [&] { benchmark::DoNotOptimize(load_scene(folder / name)); });
  std::filesystem::remove_all(folder);
}

void triangle_counts(benchmark::internal::Benchmark* run) {
  run->ArgName("triangles")->Arg(1'000'000)->Arg(10'000'000)->Iterations(1)->Unit(benchmark::kMillisecond);
}
BENCHMARK_CAPTURE(load, gltf, "a.gltf", write_gltf)->Apply(triangle_counts);
BENCHMARK_CAPTURE(load, obj, "a.obj", write_obj)->Apply(triangle_counts);
BENCHMARK_CAPTURE(load, full_obj, "a.obj", write_full_obj)->Apply(triangle_counts);
BENCHMARK_CAPTURE(load, obj_parts, "a.obj", write_obj_parts)
    ->ArgName("parts")
    ->Arg(20'000)
    ->Arg(80'000)
    ->Iterations(1)
    ->Unit(benchmark::kMillisecond);

/// Three full layers, and an object for every 100 cells.
void load_map(benchmark::State& state) {
  const std::filesystem::path folder = std::filesystem::temp_directory_path() / "rushlight-scene-bench";
  std::filesystem::create_directories(folder);
  write_image(folder / "tiles.png", Image({256, 256}, 4, PixelType::uint8));
  const std::int64_t side = state.range(0);
  {
    std::ofstream file(folder / "a.tmx");
    const std::string size = fmt::format(R"(width="{0}" height="{0}")", side),
                      cell = R"( tilewidth="16" tileheight="16">)";
    file << "<map " << size << cell << R"(<tileset firstgid="1")" << cell << R"(<image source="tiles.png"/></tileset>)";
    for (int layer = 0; layer < 3; ++layer) {
      file << "<layer " << size << R"(><data encoding="csv">)";
      for (std::int64_t at = 0; at < side * side; ++at) file << at * 7 % 256 + 1 << ',';
      file << "</data></layer>";
    }
    file << "<objectgroup>";
    for (std::int64_t at = 0; at < side * side; at += 100)
      file << fmt::format(R"(<object gid="1" x="{}" y="{}"/>)", at % side * 16, at / side * 16);
    file << "</objectgroup></map>";
  }
  measure_loading(state, [&] { benchmark::DoNotOptimize(flat::load_level(folder / "a.tmx")); });
  std::filesystem::remove_all(folder);
}
BENCHMARK(load_map)->ArgName("side")->Arg(300)->Arg(1000)->Iterations(1)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace rushlight
