#include <zlib.h>
#include <zstd.h>

#include "flat/scene/text_values.hpp"
#include "formats/flat/tiled_parts.hpp"
#include "formats/reading/base64.hpp"

namespace rushlight::flat::tiled {
namespace {

std::vector<std::uint32_t> from_csv(std::string_view text) {
  constexpr std::string_view separators = ", \t\r\n";
  std::vector<std::uint32_t> cells;
  for (std::size_t at = text.find_first_not_of(separators); at < text.size();
       at = text.find_first_not_of(separators, at)) {
    const std::string_view word = text.substr(at, text.find_first_of(separators, at) - at);
    const auto cell = exact_number<std::uint32_t>(word);
    if (!cell) fail(ErrorCode::format, "cell {} must be a tile's number, got \"{:.20}\"", cells.size(), word);
    cells.push_back(*cell);
    at += word.size();
  }
  return cells;
}

// Each returns how many bytes it wrote, or nothing if the data is damaged or does not fit.

std::optional<std::size_t> inflate_into(std::span<const std::byte> packed, std::span<std::byte> output) {
  constexpr int zlib_or_gzip = MAX_WBITS + 32;
  z_stream stream{};
  if (inflateInit2(&stream, zlib_or_gzip) != Z_OK) throw std::bad_alloc();
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<std::byte*>(packed.data()));
  stream.avail_in = static_cast<uInt>(packed.size());
  stream.next_out = reinterpret_cast<Bytef*>(output.data());
  stream.avail_out = static_cast<uInt>(output.size());
  const int status = inflate(&stream, Z_FINISH);
  inflateEnd(&stream);
  return status == Z_STREAM_END ? std::optional(output.size() - stream.avail_out) : std::nullopt;
}

std::optional<std::size_t> unzstd_into(std::span<const std::byte> packed, std::span<std::byte> output) {
  const std::size_t size = ZSTD_decompress(output.data(), output.size(), packed.data(), packed.size());
  return ZSTD_isError(size) ? std::nullopt : std::optional(size);
}

std::vector<std::uint32_t> from_base64(std::string_view text, const std::string& compression, std::size_t count) {
  const std::vector<std::byte> packed = decode_base64(text, "its data");
  // Neither format can pack tighter.
  constexpr std::size_t best_zstd_ratio = 1 << 15, best_deflate_ratio = 1032;
  const std::size_t best_ratio = compression == "zstd" ? best_zstd_ratio : best_deflate_ratio;
  if (!compression.empty() && count * 4 > packed.size() * best_ratio)
    fail(ErrorCode::format, "its {} bytes of data cannot hold {} cells", packed.size(), count);
  std::vector<std::uint32_t> cells(compression.empty() ? packed.size() / 4 : count + 1);
  const std::span<std::byte> output = std::as_writable_bytes(std::span(cells));
  if (compression.empty()) {
    std::copy_n(packed.begin(), output.size(), output.begin());
    return cells;
  }
  if (compression != "zlib" && compression != "gzip" && compression != "zstd") {
    fail(ErrorCode::format, "compression: must be zlib, gzip or zstd, got \"{:.60}\"", compression);
  }
  const std::optional<std::size_t> size = (compression == "zstd" ? unzstd_into : inflate_into)(packed, output);
  if (!size) fail(ErrorCode::format, "its {} data is damaged, or holds more than its {} cells", compression, count);
  cells.resize(*size / 4);
  return cells;
}

}  // namespace

std::vector<std::uint32_t> decode_cells(const Element& data, std::string_view content, std::size_t count) {
  const std::string encoding = data.text("encoding");
  if (!encoding.empty() && encoding != "csv" && encoding != "base64") {
    fail(ErrorCode::format, "encoding: must be csv or base64, got \"{:.60}\"", encoding);
  }
  std::vector<std::uint32_t> cells =
      encoding == "base64" ? from_base64(content, data.text("compression"), count) : from_csv(content);
  if (cells.size() != count) fail(ErrorCode::format, "must have {} cells, got {}", count, cells.size());
  return cells;
}

}  // namespace rushlight::flat::tiled
