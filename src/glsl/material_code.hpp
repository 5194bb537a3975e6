#pragma once

#include <cstdint>

#include "glsl/compiler.hpp"

namespace rushlight::glsl {

/// A user's GLSL for materials, checked, and with names of its own so that it fits into any of the engine's shaders.
class MaterialCode {
 public:
  static constexpr std::size_t most_parameters = 24;  // A float holds a bit for each.

  struct Parameter {
    std::string name;
    std::string type;
    std::size_t size;
  };

  /// Throws Error with the user's file and line.
  explicit MaterialCode(const Source& source);

  /// Its definitions, which need interface.glsl before them. Each piece of code in a shader takes another `number`.
  std::string definitions(std::uint32_t number) const;
  /// The statements that call its "surface" or "vertex" on the variables `at` and `result`.
  static std::string call(std::string_view function, std::uint32_t number);

  std::vector<Parameter> parameters;  ///< Its uniforms, in order.
  bool has_surface = false;
  bool has_vertex = false;
  // Each of these goes by the members that the code names, and is false only if it is sure to be.
  bool reads_time = false;
  bool sets_alpha = false;
  bool sets_emission = false;
  bool sets_roughness = false;
  bool sets_tint = false;  ///< Anything that the shadow of glass depends on.

 private:
  std::string text_;
};

}  // namespace rushlight::glsl
