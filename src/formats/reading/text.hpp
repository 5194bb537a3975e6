#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// Text that may not be UTF-8. All guesses at an encoding are made here.
namespace rushlight {

enum class TextEncoding {
  bytes,   ///< UTF-8, or a code page, which as_utf8() tells apart.
  utf16,   ///< With a byte order mark.
  binary,  ///< Or wide text with no mark.
};

/// From the first four bytes of a file.
TextEncoding encoding_of(std::string_view start);

std::string_view without_utf8_mark(std::string_view text);

/// As it is if it is UTF-8. Anything else is taken as Windows-1252, which old exporters write.
std::string as_utf8(std::string_view text);

/// A text file with no byte order mark, and turned into UTF-8 if that mark says UTF-16.
std::vector<std::byte> without_byte_order_mark(std::vector<std::byte> content);

}  // namespace rushlight
