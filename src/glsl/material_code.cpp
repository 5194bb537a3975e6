#include "glsl/material_code.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/error.hpp"
#include "glsl/tokens.hpp"

namespace rushlight::glsl {
namespace {

using Statement = std::span<const Token>;
using Words = std::initializer_list<std::string_view>;

// What a user's name starts with in a shader. The code's number takes the place of the @.
const std::string own_prefix = "Code@x", default_prefix = "Code@d";

/// What users call the names of interface.glsl.
constexpr std::pair<std::string_view, std::string_view> interface_names[] = {
    {"Point", "CodePoint"},
    {"Surface", "CodeSurface"},
    {"Vertex", "CodeVertex"},
    {"noise", "code_noise"},
    {"base_color_map", "code_base_color_map"},
    {"metallic_roughness_map", "code_metallic_roughness_map"},
    {"normal_map", "code_normal_map"},
    {"emission_map", "code_emission_map"}};

bool is_any_of(const Token& token, Words words) {
  return std::ranges::count(words, token.text) > 0;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

int depth_step(const Token& token) {
  return is_any_of(token, {"(", "[", "{"}) ? 1 : is_any_of(token, {")", "]", "}"}) ? -1 : 0;
}

/// The declarations and functions outside any other.
std::vector<Statement> split_statements(std::span<const Token> tokens) {
  std::vector<Statement> statements;
  bool is_function = false;
  int depth = 0;
  for (std::size_t first = 0, at = 0; at < tokens.size(); ++at) {
    if (depth == 0 && tokens[at].text == "{") is_function = at > 0 && tokens[at - 1].text == ")";
    depth += depth_step(tokens[at]);
    const bool ends = depth == 0 && (tokens[at].text == ";" || (tokens[at].text == "}" && is_function));
    if (depth < 0) tokens[at].fail(fmt::format("this {} closes nothing", tokens[at].text));
    if (!ends && at + 1 == tokens.size())
      tokens[first].fail("what starts here never ends; a bracket or a ; is missing");
    if (!ends) continue;
    statements.push_back(tokens.subspan(first, at + 1 - first));
    first = at + 1;
  }
  return statements;
}

/// The places of the names that a statement declares, at one depth of brackets.
std::vector<std::size_t> declared_names(Statement statement, int wanted_depth) {
  std::vector<std::size_t> names;
  bool is_in_value = false;
  int depth = 0;
  for (std::size_t at = 1; at + 1 < statement.size(); ++at) {
    const Token &before = statement[at - 1], &token = statement[at];
    depth += depth_step(before);
    if (depth != wanted_depth) continue;
    if (is_any_of(token, {"=", ","})) is_in_value = token.text == "=";
    const bool is_type = is_any_of(before, {"const", "uniform", "precise", "highp", "mediump", "lowp", "{", ";"});
    if (token.is_word() && !is_in_value && !is_type && is_any_of(statement[at + 1], {"(", "=", ";", ",", "[", "{"}))
      names.push_back(at);
  }
  return names;
}

/// Passes call the code at other points and in any order, so it may keep no state and share none.
void refuse_side_effects(Statement statement) {
  for (const Token& token : statement) {
    if (is_any_of(token, {"layout", "buffer", "shared", "barrier", "groupMemoryBarrier"}) ||
        token.text.starts_with("gl_") || token.text.starts_with("memoryBarrier"))
      token.fail(fmt::format("a material's shader cannot use {}", token.text));
    if (token.text == "discard") token.fail("set alpha in place of discard, and give the material the alpha mode mask");
    if (token.text.starts_with("dFd") || token.text.starts_with("fwidth"))
      token.fail("rays have no derivatives; a Point's footprint is the size of its pixel");
  }
  if (is_any_of(statement[0], {"const", "uniform"})) return;
  for (const std::size_t name : declared_names(statement, 0)) {
    if (!is_any_of(statement[name + 1], {"(", "{"}))
      statement[name].fail(
          fmt::format("{} is outside a function, so it must be const or uniform", statement[name].text));
  }
}

/// Without `inout` a function would compile, and do nothing.
void check_signature(Statement statement, const std::string& function, std::string_view result) {
  std::string types;
  for (std::size_t at = 0; at + 1 < statement.size() && statement[at].text != ")"; ++at) {
    if (!is_any_of(statement[at], {"const", "in"}) && !is_any_of(statement[at + 1], {",", ")"}))
      types += statement[at].text + " ";
  }
  if (types == fmt::format("void {} ( Point , inout {} ", function, result)) return;
  statement[0].fail(fmt::format("must be void {0}(Point at, inout {1} {2})", function, result, function[0]));
}

MaterialCode::Parameter read_uniform(Statement statement) {
  static const std::map<std::string_view, std::size_t> sizes{{"float", 1}, {"int", 1},  {"bool", 1},
                                                             {"vec2", 2},  {"vec3", 3}, {"vec4", 4}};
  if (declared_names(statement, 0) != std::vector<std::size_t>{2} || !sizes.contains(statement[1].text) ||
      !is_any_of(statement[3], {"=", ";"}))
    statement[0].fail("a uniform is one float, vec2, vec3, vec4, int or bool, as in: uniform float speed = 1.0;");
  return {statement[2].text, statement[1].text, sizes.at(statement[1].text)};
}

/// Gives the code's own names a prefix. So it does to any that may be one of the engine's macros, members among them.
void append_renamed(Statement statement, const std::set<std::string>& own_names, std::vector<Token>& renamed) {
  const std::vector<std::size_t> members =
      statement[0].text == "struct" ? declared_names(statement, 1) : std::vector<std::size_t>();
  for (std::size_t at = 0; at < statement.size(); ++at) {
    std::string& text = renamed.emplace_back(statement[at]).text;
    if (!statement[at].is_word()) continue;
    const bool is_member = (at > 0 && statement[at - 1].text == ".") || std::ranges::count(members, at) > 0;
    const bool is_capitals = text.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos;
    const bool may_be_macro = is_capitals || text.starts_with("real");  // See optics/shared.h.
    const auto* const known = std::ranges::find(interface_names, text, [](const auto& names) { return names.first; });
    if (may_be_macro || (!is_member && own_names.contains(text))) {
      text.insert(0, own_prefix);
    } else if (!is_member && known != std::end(interface_names)) {
      text = known->second;
    }
  }
}

/// A uniform becomes a constant for its default, and a variable. Returns the statement that sets the variable.
std::string turn_into_variable(const MaterialCode::Parameter& uniform, std::size_t number, std::span<Token> renamed) {
  const auto& [name, type, size] = uniform;
  renamed[0].text = "const";
  renamed[2].text = default_prefix + name + (renamed[3].text == ";" ? fmt::format(" = {}(0)", type) : "");
  renamed.back().text += fmt::format(" {} {}{};", type, own_prefix, name);
  return fmt::format("  {}{} = is_parameter_given({}u) ? {}(given_parameter({}u)) : {}{};\n", own_prefix, name, number,
                     type, number, default_prefix, name);
}

/// Compiles the code by itself, so that it can name nothing of the engine's but the interface.
void check_alone(const std::string& name, const std::string& definitions, bool is_surface) {
  std::string text =
      "#version 460\n#include \"glsl/interface.glsl\"\n"
      "bool is_parameter_given(uint number) { return false; }\n"
      "vec4 given_parameter(uint number) { return vec4(0.0); }\n";
  for (const auto& [theirs, ours] : interface_names) {
    if (is_surface && ours.ends_with("_map")) text += fmt::format("vec4 {}(vec2 uv) {{ return vec4(0.0); }}\n", ours);
  }
  text += replaced(definitions, "@", "0");
  text += fmt::format("void main() {{ CodePoint at; {} result; Code0x{}(at, result); }}\n",
                      is_surface ? "CodeSurface" : "CodeVertex", is_surface ? "surface" : "vertex");
  try {
    compile({quotable(name), text}, Stage::compute);
  } catch (const Error& error) {
    std::string message = replaced(replaced(error.what(), "Code0x", ""), "Code0d", "");
    if (message.find("No function definition") != std::string::npos)
      message = name + ": calls a function that has no body" + (is_surface ? "" : "; vertex() cannot read maps");
    for (const auto& [theirs, ours] : interface_names) message = replaced(message, ours, theirs);
    fail(error.code(), "{}", message);
  }
}

}  // namespace

MaterialCode::MaterialCode(const Source& source) {
  const std::vector<Token> tokens = tokens_of(source);
  const std::vector<Statement> statements = split_statements(tokens);
  std::set<std::string> own_names;
  for (const Statement statement : statements) {
    refuse_side_effects(statement);
    for (const std::size_t at : declared_names(statement, 0)) {
      const std::string& name = *own_names.insert(statement[at].text).first;
      if (name == "surface" || name == "vertex")
        check_signature(statement, name, name == "surface" ? "Surface" : "Vertex");
    }
  }
  has_surface = own_names.contains("surface");
  has_vertex = own_names.contains("vertex");

  std::vector<Token> renamed;
  std::string loads;
  for (const Statement statement : statements) {
    append_renamed(statement, own_names, renamed);
    if (statement[0].text != "uniform") continue;
    if (parameters.size() == most_parameters)
      statement[0].fail(fmt::format("a shader may have at most {} uniforms", most_parameters));
    parameters.push_back(read_uniform(statement));
    loads += turn_into_variable(parameters.back(), parameters.size() - 1, std::span(renamed).last(statement.size()));
  }
  if (!has_surface && !has_vertex) {
    fail(ErrorCode::format,
         "{}: needs void surface(Point at, inout Surface s), or void vertex(Point at, inout Vertex v)", source.name);
  }
  if (has_surface) check_alone(source.name, text_of(renamed, true), true);
  if (has_vertex) check_alone(source.name, text_of(renamed, true), false);
  text_ = text_of(renamed, false) + "void Code@load() {\n" + loads + "}\n";

  const auto has_pair = [&](std::string_view first, std::string_view second) {
    return std::ranges::adjacent_find(tokens, [&](const Token& one, const Token& next) {
             return one.text == first && next.text == second;
           }) != tokens.end();
  };
  const auto sets = [&](std::string_view member) {
    return has_surface && (has_pair(".", member) || has_pair("Surface", "(") || has_pair("out", "Surface"));
  };
  reads_time = has_pair(".", "time");
  sets_alpha = sets("alpha");
  sets_emission = sets("emission");
  sets_roughness = sets("roughness");
  sets_tint = sets_alpha || sets("base_color") || sets("metallic") || sets("transmission");
}

std::string MaterialCode::definitions(std::uint32_t number) const {
  return replaced(text_, "@", std::to_string(number));
}

std::string MaterialCode::call(std::string_view function, std::uint32_t number) {
  return fmt::format("Code{0}load(); Code{0}x{1}(at, result);", number, function);
}

}  // namespace rushlight::glsl
