#include "formats/reading/text.hpp"

#include <iconv.h>

#include <algorithm>
#include <optional>

#include "core/error.hpp"
#include "core/files.hpp"

namespace rushlight {
namespace {

std::optional<std::string> convert(std::string_view text, const char* from, const char* to) {
  const iconv_t converter = iconv_open(to, from);
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    fail(ErrorCode::format, "this system cannot read {} text", from);
  constexpr std::size_t most_growth = 3;
  std::string converted(text.size() * most_growth, '\0');
  char *in = const_cast<char*>(text.data()), *out = converted.data();
  std::size_t unread = text.size(), room = converted.size();
  iconv(converter, &in, &unread, &out, &room);
  iconv_close(converter);
  converted.resize(converted.size() - room);
  return unread == 0 ? std::optional(std::move(converted)) : std::nullopt;
}

}  // namespace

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
  // UTF-16 has no room for what is not Unicode.
  if (is_ascii || convert(text, "UTF-8", "UTF-16LE")) return std::string(text);
  // Latin-1 differs only in what it makes of five unused bytes and some punctuation, and refuses nothing.
  return convert(text, "WINDOWS-1252", "UTF-8").value_or(*convert(text, "ISO-8859-1", "UTF-8"));
}

std::vector<std::byte> without_byte_order_mark(std::vector<std::byte> content) {
  const std::string_view text = as_text(content);
  if (encoding_of(text) != TextEncoding::utf16) {
    content.erase(content.begin(), content.end() - std::ssize(without_utf8_mark(text)));
    return content;
  }
  const std::optional<std::string> converted = convert(text.substr(0, text.size() / 2 * 2), "UTF-16", "UTF-8");
  if (!converted) fail(ErrorCode::format, "the text is not valid UTF-16; save it as UTF-8");
  const std::span<const std::byte> bytes = text_bytes(*converted);
  return {bytes.begin(), bytes.end()};
}

}  // namespace rushlight
