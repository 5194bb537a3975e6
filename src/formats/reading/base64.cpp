#include "formats/reading/base64.hpp"

#include <array>
#include <cstdint>

#include "core/error.hpp"

namespace rushlight {

std::vector<std::byte> decode_base64(std::string_view text, std::string_view subject) {
  static constexpr int bad = -1, skipped = -2;
  static constexpr auto digits = [] {
    constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<int, 256> table{};
    table.fill(bad);
    for (int value = 0; value < 64; ++value) table[alphabet[value]] = value;
    table['-'] = 62;
    table['_'] = 63;
    for (const char filler : {'=', ' ', '\t', '\r', '\n', '\v', '\f'}) table[filler] = skipped;
    return table;
  }();
  std::vector<std::byte> bytes;
  bytes.reserve(text.size() / 4 * 3 + 2);
  std::uint32_t bits = 0;
  int bit_count = 0;
  for (const unsigned char letter : text) {
    if (digits[letter] == skipped) continue;
    if (digits[letter] == bad) fail(ErrorCode::format, "{} is not valid base64", subject);
    bits = bits << 6 | digits[letter];
    if ((bit_count += 6) >= 8) bytes.push_back(static_cast<std::byte>(bits >> (bit_count -= 8)));
  }
  return bytes;
}

}  // namespace rushlight
