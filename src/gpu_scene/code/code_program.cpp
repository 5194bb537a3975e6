#include "gpu_scene/code/code_program.hpp"

#include <algorithm>

#include "core/files.hpp"
#include "glsl/engine_sources.hpp"

namespace rushlight::gpu_scene {
namespace {

/// The definitions of the shaders that have a function, and run_user_code(), which chooses among them.
std::string gather_code(const SceneData& scene, bool glsl::MaterialCode::*has, const char* function,
                        const char* result) {
  std::string definitions, cases;
  scene.shaders.for_each([&](ShaderId id, const ShaderRecord& record) {
    if (!(*record.code.*has)) return;
    definitions += record.code->definitions(id.index);
    cases += fmt::format("    case {}u: {} break;\n", id.index, glsl::MaterialCode::call(function, id.index));
  });
  if (cases.empty()) return {};
  return fmt::format(
      "{}void run_user_code(uint number, CodePoint at, inout {} result) {{\n  switch (number) {{\n{}  }}\n}}\n",
      definitions, result, cases);
}

/// The build keeps the names of functions, and drops the functions that nothing calls.
bool calls_function(const gpu::Shader& shader, const std::string& name) {
  return as_text(std::as_bytes(std::span(shader.words, shader.word_count))).find(name + "(") != std::string_view::npos;
}

}  // namespace

CodeProgram::CodeProgram(const SceneData& scene, bool cuts_holes)
    : cuts_holes(cuts_holes),
      surfaces_(gather_code(scene, &glsl::MaterialCode::has_surface, "surface", "CodeSurface")),
      vertices_(gather_code(scene, &glsl::MaterialCode::has_vertex, "vertex", "CodeVertex")) {
  scene.shaders.for_each([&](ShaderId, const ShaderRecord& record) {
    shapes_glow_ |= record.code->sets_emission || record.code->sets_alpha;
  });
}

const CodeProgram::Edit& CodeProgram::edit_of(const gpu::Shader& shader) const {
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = edits_.try_emplace(&shader);
  auto& [macros, code, version] = entry->second;
  if (!is_new) return entry->second;

  code = shader.name == std::string_view("pose.comp") ? &vertices_ : &surfaces_;
  if (code->empty()) return entry->second;
  if (cuts_holes && calls_function(shader, "is_cut_out")) macros.emplace_back("CODED_CUTOUTS");
  if (shapes_glow_ && calls_function(shader, "glow_filter")) macros.emplace_back("CODED_GLOW");
  if (!macros.empty() || calls_function(shader, "make_material_sample")) macros.emplace_back("CODED_SURFACES");
  if (code == &vertices_) macros.emplace_back("CODED_VERTICES");
  std::string all = *code;
  for (const std::string& macro : macros) all += macro;
  if (!macros.empty()) version = std::hash<std::string>()(all) | 1;
  return entry->second;
}

std::uint64_t CodeProgram::version_of(const gpu::Shader& shader) const {
  return edit_of(shader).version;
}

std::vector<unsigned> CodeProgram::edit(const gpu::Shader& shader, bool with_ray_queries) const {
  const std::string ending = std::string("/") + shader.name;
  const auto source = std::ranges::find_if(
      glsl::engine_sources(), [&](const glsl::EngineSource& known) { return known.path.ends_with(ending); });
  if (source == glsl::engine_sources().end())
    fail(ErrorCode::invalid_argument, "{}: is not the engine's, so it cannot run a material's shader", shader.name);
  Edit change = edit_of(shader);
  if (with_ray_queries) change.macros.emplace_back("RAY_QUERIES");
  return glsl::compile({std::string(source->path), source->text},
                       ending.ends_with(".frag") ? glsl::Stage::fragment : glsl::Stage::compute, change.macros,
                       {"generated/user_code.glsl", *change.code});
}

}  // namespace rushlight::gpu_scene
