#pragma once

#include "error/reference.hpp"

namespace rushlight::bench {

void write_reference(const std::filesystem::path& path, const Reference& reference);

/// Nothing if there is no such file, or, with a warning, if it is not a reference of that size.
std::optional<Reference> read_reference(const std::filesystem::path& path, Size size);

}  // namespace rushlight::bench
