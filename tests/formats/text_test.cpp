// What all readers and writers share: base64, encodings and JSON strings.
#include "formats/reading/text.hpp"

#include "core/files.hpp"
#include "formats/reading/base64.hpp"
#include "formats/reading/json_text.hpp"
#include "support/errors.hpp"

namespace rushlight {
namespace {

TEST(Base64, ItDecodesTheVectorsOfRfc4648) {
  const auto decoded = [](std::string_view text) { return std::string(as_text(decode_base64(text, "it"))); };
  const char* const coded[] = {"", "Zg==", "Zm8=", "Zm9v", "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy"};
  for (std::size_t length = 0; length < std::size(coded); ++length)
    EXPECT_EQ(decoded(coded[length]), std::string("foobar", length));
  EXPECT_EQ(decoded(" Zm9v\r\n\tYg"), "foob");
  EXPECT_EQ(decoded("+/8="), "\xFB\xFF");
  EXPECT_EQ(decoded("-_8="), "\xFB\xFF");
  EXPECT_TRUE(fails_with("it is not valid base64", [&] { decoded("Zm\xE9v"); }));
}

TEST(Text, ItsEncodingIsToldFromItsStart) {
  using namespace std::string_view_literals;
  for (const std::string_view text : {""sv, "{}"sv, "\xEF\xBB\xBF{}"sv, "caf\xE9"sv})
    EXPECT_EQ(encoding_of(text), TextEncoding::bytes);
  for (const std::string_view text : {"\xFF\xFE{\0"sv, "\xFE\xFF\0{"sv})
    EXPECT_EQ(encoding_of(text), TextEncoding::utf16);
  EXPECT_EQ(encoding_of("{\0}\0"sv), TextEncoding::binary);
}

TEST(JsonText, BytesBeyondAsciiAreConvertedOrKeptAsAsked) {
  EXPECT_EQ(json_text::of("\"h\xE9\\\n"), "\"\\\"h\xC3\xA9\\\\\\n\"");
  EXPECT_EQ(json_text::of_bytes("\"h\xE9\\\n\x01\xC3\xA9"), "\"\\\"h\xE9\\\\\\n\\u0001\xC3\xA9\"");
  EXPECT_EQ(json_text::of_bytes(""), "\"\"");
}

}  // namespace
}  // namespace rushlight
