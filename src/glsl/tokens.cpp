#include "glsl/tokens.hpp"

#include <algorithm>
#include <cctype>
#include <sstream>

#include "core/error.hpp"

namespace rushlight::glsl {
namespace {

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

bool is_in_word(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

std::size_t length_of_token(std::string_view text) {
  const bool is_number = is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1]));
  if (!is_number && !is_in_word(text[0])) return 1;
  const auto goes_on = [&](char letter) { return is_in_word(letter) || (is_number && letter == '.'); };
  return std::ranges::find_if_not(text, goes_on) - text.begin();
}

/// `place` is that of the directive, and becomes that of the line before the next.
void follow_directive(const std::string& line, Token& place) {
  std::istringstream words(line);
  std::string directive, first;
  words >> directive;
  if (directive == "#extension" && words >> first && !first.starts_with("GL_GOOGLE_"))
    place.fail("a shader cannot turn on extensions");
  if (directive != "#line") return;
  words >> place.line;
  place.line = std::clamp(place.line, 0, 1 << 30) - 1;
  if (const std::size_t open = line.find('"'); open != std::string::npos)
    place.file = std::make_shared<const std::string>(line.substr(open + 1, line.rfind('"') - open - 1));
}

}  // namespace

bool Token::is_word() const {
  return is_in_word(text[0]) && !is_digit(text[0]);
}

void Token::fail(std::string_view cause) const {
  rushlight::fail(ErrorCode::format, "{}:{}: {}", *file, line, cause);
}

std::string quotable(std::string file_name) {
  std::ranges::replace(file_name, '\\', '/');
  std::ranges::replace_if(
      file_name, [](char letter) { return letter == '"' || static_cast<unsigned char>(letter) < ' '; }, '?');
  return file_name;
}

std::vector<Token> tokens_of(const Source& source) {
  const auto refuse = [](std::string_view name, std::string_view) -> Source {
    fail(ErrorCode::file, "only code that is loaded from a file can include {}", name);
  };
  Token place{.file = std::make_shared<const std::string>(quotable(source.name))};
  std::istringstream lines(preprocess({*place.file, source.text}, refuse));
  std::vector<Token> tokens;
  for (std::string line; std::getline(lines, line);) {
    ++place.line;
    for (std::size_t at = line.find_first_not_of(' '); at != std::string::npos; at = line.find_first_not_of(' ', at)) {
      if (line[at] == '#') {
        follow_directive(line, place);
        break;
      }
      const std::size_t length = length_of_token(std::string_view(line).substr(at));
      tokens.push_back({line.substr(at, length), at == 0 || line[at - 1] == ' ', place.file, place.line});
      at += length;
    }
  }
  return tokens;
}

std::string text_of(std::span<const Token> tokens, bool with_places) {
  std::string text;
  const Token* last = nullptr;
  for (const Token& token : tokens) {
    if (with_places && (!last || last->line != token.line || last->file != token.file))
      text += fmt::format("\n#line {} \"{}\"\n", token.line, *token.file);
    if (token.follows_space) text += ' ';
    text += token.text;
    last = &token;
  }
  return text + '\n';
}

}  // namespace rushlight::glsl
