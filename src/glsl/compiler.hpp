#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// GLSL at run time. Any thread may call these. Each throws Error with the file and the line, or with the option to turn
// on if the build has no compiler.
namespace rushlight::glsl {

struct Source {
  std::string name;
  std::string text;
};

/// Reads what the file `from` includes, or throws Error.
using Includer = std::function<Source(std::string_view name, std::string_view from)>;

/// With its includes and macros expanded, and #line directives that keep its places.
std::string preprocess(const Source& source, const Includer& includer);

enum class Stage { compute, fragment };

/// To SPIR-V, as the build does. It may include the engine's sources, and `generated`.
std::vector<unsigned> compile(const Source& source, Stage stage, std::span<const std::string> macros = {},
                              const Source& generated = {});

}  // namespace rushlight::glsl
