#include "glsl/compiler.hpp"

#include <algorithm>
#include <deque>
#include <sstream>

#include <shaderc/shaderc.hpp>

#include "core/error.hpp"
#include "glsl/engine_sources.hpp"

namespace rushlight::glsl {
namespace {

class ShadercIncluder final : public shaderc::CompileOptions::IncluderInterface {
 public:
  explicit ShadercIncluder(Includer read) : read_(std::move(read)) {}

  shaderc_include_result* GetInclude(const char* name, shaderc_include_type, const char* from, std::size_t) override {
    auto& [source, result] = included_.emplace_back();
    try {
      source = read_(name, from);
    } catch (const std::exception& error) {
      source.text = error.what();  // With no name, shaderc takes it for the cause.
    }
    result = {source.name.data(), source.name.size(), source.text.data(), source.text.size(), nullptr};
    return &result;
  }
  void ReleaseInclude(shaderc_include_result*) override {}

 private:
  Includer read_;
  std::deque<std::pair<Source, shaderc_include_result>> included_;
};

void set_up(shaderc::CompileOptions& options, Includer includer) {
  options.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
  options.SetForcedVersionProfile(460, shaderc_profile_none);
  options.SetSuppressWarnings();
  options.SetIncluder(std::make_unique<ShadercIncluder>(std::move(includer)));
}

/// It is kept, since glslang parses its built-in functions anew whenever the last compiler has gone.
const shaderc::Compiler& shared_compiler() {
  static const auto& compiler = *new shaderc::Compiler;
  return compiler;
}

/// Of what follows from one mistake, only the first says anything.
void check_result(const auto& result) {
  if (result.GetCompilationStatus() == shaderc_compilation_status_success) return;
  std::string message;
  std::getline(std::istringstream(result.GetErrorMessage()), message);
  for (const std::string_view filler : {" error:", " '' : "}) {
    if (const std::size_t at = message.find(filler); at != std::string::npos) message.erase(at, filler.size());
  }
  fail(ErrorCode::format, "{}", message);
}

}  // namespace

std::string preprocess(const Source& source, const Includer& includer) {
  shaderc::CompileOptions options;
  set_up(options, includer);
  const auto result =
      shared_compiler().PreprocessGlsl(source.text, shaderc_compute_shader, source.name.c_str(), options);
  check_result(result);
  return {result.begin(), result.end()};
}

std::vector<unsigned> compile(const Source& source, Stage stage, std::span<const std::string> macros,
                              const Source& generated) {
  shaderc::CompileOptions options;
  set_up(options, [&](std::string_view name, std::string_view) {
    if (name == generated.name) return generated;
    const auto found = std::ranges::find(engine_sources(), name, &EngineSource::path);
    if (found == engine_sources().end()) fail(ErrorCode::file, "the engine has no {}", name);
    return Source{std::string(name), found->text};
  });
  for (const std::string& macro : macros) options.AddMacroDefinition(macro);
  const auto kind = stage == Stage::fragment ? shaderc_fragment_shader : shaderc_compute_shader;
  const auto result = shared_compiler().CompileGlslToSpv(source.text, kind, source.name.c_str(), options);
  check_result(result);
  return {result.begin(), result.end()};
}

}  // namespace rushlight::glsl
