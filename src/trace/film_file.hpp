#pragma once

#include <filesystem>

#include "trace/film.hpp"
#include "trace/fingerprint.hpp"

namespace rushlight::trace {

void write_film(const std::filesystem::path& path, const Film& film, const Fingerprint& fingerprint);

/// Throws Error, with the path and the cause, if the file is damaged or was made for another picture.
Film read_film(const std::filesystem::path& path, Size size, const Fingerprint& fingerprint);

}  // namespace rushlight::trace
