#pragma once

#include <optional>
#include <string>
#include <string_view>

// The words of a line, in formats that part them with blanks.
namespace rushlight {

/// Control codes count, since old programs pad their files with them.
inline bool is_blank(char letter) {
  return static_cast<unsigned char>(letter) <= ' ';
}

std::string_view without_blanks_around(std::string_view text);
/// A file's name, which some exporters quote.
std::string_view without_quotes(std::string_view text);
/// Takes the first word off `text`. It is empty if there is none.
std::string_view take_word(std::string_view& text);
/// The word may have a plus sign or a decimal comma, and may be NaN or infinite.
std::optional<double> number_in(std::string_view word);

}  // namespace rushlight
