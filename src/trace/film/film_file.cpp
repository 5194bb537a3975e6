// A .film file: a Header, the FilmTiles as they lie in memory, and the CRC-32 of both. All is little-endian.
#include "trace/film/film_file.hpp"

#include <bit>
#include <cstring>

#include <zlib.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/writing.hpp"

namespace rushlight::trace {
namespace {

struct Header {
  std::array<char, 8> magic{'R', 'U', 'S', 'H', 'F', 'I', 'L', 'M'};
  std::uint32_t version = film_version;
  Size size;
  std::int32_t first_sample = 0;
  Fingerprint fingerprint{};
};

using Crc = std::uint32_t;

static_assert(std::endian::native == std::endian::little && sizeof(Header) == 56 && sizeof(FilmTile) == 8 + 64 * 40);

Crc crc_of(std::span<const std::byte> bytes) {
  return static_cast<Crc>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

[[noreturn]] void refuse_damaged() {
  fail(ErrorCode::format, "the film is damaged or cut short; delete it to start afresh");
}

Header check_header(std::span<const std::byte> bytes, Size size) {
  check_has_content(bytes);
  const Header ours;
  if (!as_text(bytes).starts_with({ours.magic.data(), ours.magic.size()}))
    fail(ErrorCode::format, "this is not a film");
  if (bytes.size() < sizeof(Header) + sizeof(Crc)) refuse_damaged();
  Header header;
  std::memcpy(&header, bytes.data(), sizeof header);
  if (header.version < 1 || header.version > ours.version) {
    fail(ErrorCode::format, "the film's format is version {}, and this program reads up to {}", header.version,
         ours.version);
  }
  Crc crc = 0;
  std::memcpy(&crc, bytes.last(sizeof crc).data(), sizeof crc);
  if (crc != crc_of(bytes.first(bytes.size() - sizeof crc))) refuse_damaged();

  if (header.size != size) {
    fail(ErrorCode::format, "the film's size is {}x{}, not {}x{}", header.size.width, header.size.height, size.width,
         size.height);
  }
  return header;
}

StoredFilm decode(std::span<const std::byte> bytes, Size size) {
  const Header header = check_header(bytes, size);
  Film film(size, header.first_sample);
  const std::span<std::byte> tiles = std::as_writable_bytes(std::span(film.tiles));
  if (bytes.size() != sizeof(Header) + tiles.size() + sizeof(Crc)) refuse_damaged();
  std::memcpy(tiles.data(), &bytes[sizeof(Header)], tiles.size());
  const auto in_range = [](std::int64_t count) { return count >= 0 && count <= 1 << 28; };
  if (!in_range(film.first_sample)) refuse_damaged();
  for (const FilmTile& tile : film.tiles) {
    if (!in_range(tile.count)) refuse_damaged();
    for (const auto& [light, squares] : tile.pixels) {
      if (!std::isfinite(light.r + light.g + light.b + light.a + squares)) refuse_damaged();
    }
  }
  return {std::move(film), {header.fingerprint, header.version}};
}

}  // namespace

void write_film(const std::filesystem::path& path, const Film& film, const Provenance& provenance) {
  const Header header{.version = provenance.version,
                      .size = film.size,
                      .first_sample = film.first_sample,
                      .fingerprint = provenance.fingerprint};
  const std::span<const std::byte> tiles = std::as_bytes(std::span(film.tiles));
  std::vector<std::byte> bytes(sizeof header + tiles.size() + sizeof(Crc));
  std::memcpy(bytes.data(), &header, sizeof header);
  std::memcpy(&bytes[sizeof header], tiles.data(), tiles.size());
  const Crc crc = crc_of(std::span(bytes).first(bytes.size() - sizeof(Crc)));
  std::memcpy(&bytes[bytes.size() - sizeof crc], &crc, sizeof crc);
  write_file(path, bytes);
}

StoredFilm read_film(const std::filesystem::path& path, Size size) {
  const std::vector<std::byte> bytes = read_file(path);
  return at_place(to_utf8(path), [&] { return decode(bytes, size); });
}

}  // namespace rushlight::trace
