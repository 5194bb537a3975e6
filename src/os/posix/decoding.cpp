#include "os/decoding.hpp"

#include <iconv.h>

#include "core/error.hpp"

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

// UTF-16 has no room for what is not Unicode.
bool is_utf8(std::string_view text) {
  return convert(text, "UTF-8", "UTF-16LE").has_value();
}

std::optional<std::string> decode_text(std::string_view text, const char* encoding) {
  return convert(text, encoding, "UTF-8");
}

}  // namespace rushlight
