#pragma once

#include <optional>
#include <string>
#include <string_view>

// What the system knows of text encodings.
namespace rushlight {

bool is_utf8(std::string_view text);

/// As UTF-8; none if it is not valid in `encoding`. That is WINDOWS-1252, ISO-8859-1, or UTF-16, which starts with its
/// byte order mark.
std::optional<std::string> decode_text(std::string_view text, const char* encoding);

}  // namespace rushlight
