// In place of reference_file.cpp, in a build without OpenEXR. Each run traces its references anew.
#include "core/error.hpp"
#include "error/reference_file.hpp"

namespace rushlight::bench {

void write_reference(const std::filesystem::path&, const Reference&) {
  fail(ErrorCode::format, "this build has no codec for EXR; configure it with -DRUSHLIGHT_OPENEXR=ON");
}

std::optional<Reference> read_reference(const std::filesystem::path&, Size) {
  return std::nullopt;
}

}  // namespace rushlight::bench
