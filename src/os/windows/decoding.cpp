#include "os/decoding.hpp"

#include "core/error.hpp"
#include "os/windows/win32.hpp"

namespace rushlight {
namespace {

std::optional<std::string> decode_utf16(std::string_view text) {
  const std::size_t high_byte = text.starts_with("\xFE\xFF") ? 0 : 1;
  std::wstring wide;
  bool pair_is_open = false;
  for (std::size_t at = 2; at + 1 < text.size(); at += 2) {
    const auto unit = static_cast<wchar_t>(static_cast<unsigned char>(text[at + high_byte]) << 8 |
                                           static_cast<unsigned char>(text[at + 1 - high_byte]));
    if (IS_LOW_SURROGATE(unit) != pair_is_open) return std::nullopt;
    pair_is_open = IS_HIGH_SURROGATE(unit);
    wide += unit;
  }
  return pair_is_open ? std::nullopt : std::optional(win32::narrow(wide));
}

}  // namespace

bool is_utf8(std::string_view text) {
  return win32::widen(text, CP_UTF8).has_value();
}

std::optional<std::string> decode_text(std::string_view text, const char* encoding) {
  const std::string_view name = encoding;
  if (name == "UTF-16") return decode_utf16(text);
  if (name != "WINDOWS-1252" && name != "ISO-8859-1") fail(ErrorCode::format, "this system cannot read {} text", name);
  const std::optional<std::wstring> wide = win32::widen(text, name == "WINDOWS-1252" ? 1252 : 28591);
  return wide ? std::optional(win32::narrow(*wide)) : std::nullopt;
}

}  // namespace rushlight
