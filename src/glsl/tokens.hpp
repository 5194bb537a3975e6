#pragma once

#include <memory>
#include <span>

#include "glsl/compiler.hpp"

namespace rushlight::glsl {

/// A word, a number, or one character of punctuation.
struct Token {
  std::string text;
  bool follows_space = true;
  std::shared_ptr<const std::string> file;
  int line = 0;

  bool is_word() const;
  /// Throws Error with its file and line.
  [[noreturn]] void fail(std::string_view cause) const;
};

/// Of a text that includes nothing, with its macros expanded.
std::vector<Token> tokens_of(const Source& source);

/// `with_places` adds #line directives, so that the compiler's errors name the tokens' own files and lines.
std::string text_of(std::span<const Token> tokens, bool with_places);

/// As it can stand in a #line directive.
std::string quotable(std::string file_name);

}  // namespace rushlight::glsl
