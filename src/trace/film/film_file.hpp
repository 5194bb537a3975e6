#pragma once

#include <filesystem>

#include "trace/film/film.hpp"
#include "trace/film/fingerprint.hpp"

namespace rushlight::trace {

/// The layout is the same in all. It rises with each release that renders some scene differently.
inline constexpr std::uint32_t film_version = 2;

/// What a film's samples were taken of, and by which release.
struct Provenance {
  Fingerprint fingerprint{};
  std::uint32_t version = film_version;
};

struct StoredFilm {
  Film film;
  Provenance provenance;
};

void write_film(const std::filesystem::path& path, const Film& film, const Provenance& provenance);

/// Throws Error, with the path and the cause, if the file is damaged or of another size.
StoredFilm read_film(const std::filesystem::path& path, Size size);

}  // namespace rushlight::trace
