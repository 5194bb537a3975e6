#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace rushlight {

/// Takes both alphabets of RFC 4648, and skips blanks and padding. Throws Error with "`subject` is not valid base64".
std::vector<std::byte> decode_base64(std::string_view text, std::string_view subject);

}  // namespace rushlight
