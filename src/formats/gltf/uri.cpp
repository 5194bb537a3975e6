#include "formats/gltf/uri.hpp"

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/spelling.hpp"
#include "formats/reading/base64.hpp"

namespace rushlight::gltf {
namespace {

// A plus is a plus, and so is a percent sign with no code after it.
std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool may_be_code = text[i] == '%' && i + 2 < text.size();
    const auto code = may_be_code ? exact_number<std::uint8_t>(text.substr(i + 1, 2), 16) : std::nullopt;
    decoded.push_back(code ? static_cast<char>(*code) : text[i]);
    if (code) i += 2;
  }
  return decoded;
}

std::vector<std::byte> read_data_uri(std::string_view uri) {
  const std::size_t comma = uri.find(',');
  if (comma == std::string_view::npos) fail(ErrorCode::format, "the data URI has no comma before its data");
  std::string_view data = uri.substr(comma + 1);
  std::string unescaped;
  if (data.find('%') != std::string_view::npos) data = unescaped = percent_decoded(data);
  if (uri.substr(0, comma).ends_with(";base64")) return decode_base64(data, "the data URI");
  const auto bytes = std::as_bytes(std::span(data));
  return {bytes.begin(), bytes.end()};
}

}  // namespace

std::string file_name_in(std::string_view uri, const References& references) {
  constexpr std::string_view local = "file://";
  if (uri.starts_with(local)) uri.remove_prefix(local.size());
  const std::string decoded = percent_decoded(uri);
  // Some exporters do not escape, so "a%20b.png" may be the file's very name.
  return decoded != uri && !references.find(decoded) && references.find(uri) ? std::string(uri) : decoded;
}

std::vector<std::byte> read_uri(std::string_view uri, const References& references) {
  if (is_data_uri(uri)) return read_data_uri(uri);
  const std::filesystem::path path = references.resolve(file_name_in(uri, references));
  std::vector<std::byte> bytes = read_file(path);
  at_place(to_utf8(path), [&] { check_has_content(bytes); });
  return bytes;
}

}  // namespace rushlight::gltf
