#include "os/paths.hpp"

#include <cstdlib>

namespace rushlight {

namespace fs = std::filesystem;

fs::path path_from_utf8(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}

std::string to_utf8(const fs::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

fs::path real_path_of(const fs::path& path) {
  std::error_code error;
  return fs::weakly_canonical(fs::absolute(path, error), error);
}

fs::path link_target(const fs::path& path) {
  constexpr int longest_chain = 40;  // As Linux has it.
  fs::path target = path;
  std::error_code ignored;
  for (int link = 0; link < longest_chain && fs::is_symlink(target, ignored); ++link)
    target = target.parent_path() / fs::read_symlink(target, ignored);
  return target;
}

std::optional<fs::path> cache_folder() {
  if (const char* folder = std::getenv("XDG_CACHE_HOME"); folder && *folder) return fs::path(folder) / "rushlight";
  if (const char* home = std::getenv("HOME"); home && *home) return fs::path(home) / ".cache" / "rushlight";
  return std::nullopt;
}

}  // namespace rushlight
