#include "formats/reading/text.hpp"

#include <algorithm>
#include <optional>

#include "core/error.hpp"
#include "core/files.hpp"
#include "os/decoding.hpp"

namespace rushlight {

TextEncoding encoding_of(std::string_view start) {
  if (start.starts_with("\xFE\xFF") || start.starts_with("\xFF\xFE")) return TextEncoding::utf16;
  return start.substr(0, 4).find('\0') == std::string_view::npos ? TextEncoding::bytes : TextEncoding::binary;
}

std::string_view without_utf8_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::string as_utf8(std::string_view text) {
  const bool is_ascii = std::ranges::all_of(text, [](unsigned char letter) { return letter < 0x80; });
  if (is_ascii || is_utf8(text)) return std::string(text);
  // Latin-1 differs only in what it makes of five unused bytes and some punctuation, and refuses nothing.
  return decode_text(text, "WINDOWS-1252").value_or(*decode_text(text, "ISO-8859-1"));
}

std::vector<std::byte> without_byte_order_mark(std::vector<std::byte> content) {
  const std::string_view text = as_text(content);
  if (encoding_of(text) != TextEncoding::utf16) {
    content.erase(content.begin(), content.end() - std::ssize(without_utf8_mark(text)));
    return content;
  }
  const std::optional<std::string> converted = decode_text(text.substr(0, text.size() / 2 * 2), "UTF-16");
  if (!converted) fail(ErrorCode::format, "the text is not valid UTF-16; save it as UTF-8");
  const std::span<const std::byte> bytes = text_bytes(*converted);
  return {bytes.begin(), bytes.end()};
}

}  // namespace rushlight
