// In place of the rest of this folder, in a build without Assimp.
#include "core/error.hpp"
#include "core/files.hpp"
#include "formats/assimp/assimp.hpp"

namespace rushlight {

ModelId read_with_assimp(Scene&, const std::filesystem::path& path,
                         std::vector<std::byte>,  // NOLINT(performance-unnecessary-value-param): as other readers.
                         const References&) {
  fail(ErrorCode::format,
       "{}: this build does not read FBX, Collada or STL; export it as glTF, or configure the build with "
       "-DRUSHLIGHT_ASSIMP=ON",
       to_utf8(path));
}

}  // namespace rushlight
