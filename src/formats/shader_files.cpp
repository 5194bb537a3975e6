#include "formats/shader_files.hpp"

#include "core/files.hpp"
#include "glsl/tokens.hpp"
#include "scene/scene_data.hpp"

namespace rushlight {

MaterialShader read_shader(const std::filesystem::path& path, const References& references,
                           std::set<std::filesystem::path>& files) {
  if (!references.may_run_code()) {
    fail(ErrorCode::file,
         "{} is code for the GPU, which a confined load does not run; if you trust it, add --trust-code",
         to_utf8(path));
  }
  std::map<std::string, std::filesystem::path, std::less<>> paths;  // By the names that the compiler has for them.
  const auto read = [&](const std::filesystem::path& file) {
    files.insert(std::filesystem::absolute(file));
    const std::vector<std::byte> content = read_file(file);
    std::string_view text = as_text(content);
    if (constexpr std::string_view byte_order_mark = "\xef\xbb\xbf"; text.starts_with(byte_order_mark))
      text.remove_prefix(byte_order_mark.size());
    return glsl::Source{paths.emplace(glsl::quotable(to_utf8(file)), file).first->first, std::string(text) + '\n'};
  };
  constexpr int most_includes = 256;
  int includes = 0;
  const auto include = [&](std::string_view name, std::string_view from) {
    if (++includes > most_includes)
      fail(ErrorCode::limit, "a shader may have {} includes; does a file include itself?", most_includes);
    const auto includer = paths.find(from);
    return read(references.from(includer == paths.end() ? path : includer->second).resolve(name));
  };
  return {glsl::preprocess(read(path), include), to_utf8(path)};
}

MaterialShader load_shader(const std::filesystem::path& path, const LoadOptions& options) {
  std::set<std::filesystem::path> files;
  return read_shader(path, References(path, options), files);
}

void reload_shaders(Scene& scene, const LoadOptions& options) {
  Origins& origins = SceneData::of(scene).origins;
  for (const ShaderId id : scene.shaders()) {
    if (!origins.sources.contains(id.generation)) continue;
    const std::filesystem::path source = origins.sources[id.generation];
    try {
      const MaterialShader shader =
          read_shader(path_from_utf8(scene.get(id).name), References(origins.scene_file, options), origins.code_files);
      if (shader.source != scene.get(id).source) scene.set(id, shader);
    } catch (const Error& error) {
      warn("{}", error.what());
    }
    origins.sources[id.generation] = source;
  }
  for (const std::filesystem::path& file : origins.code_files) origins.inputs->add(file);
}

}  // namespace rushlight
