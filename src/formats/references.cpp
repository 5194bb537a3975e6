#include "formats/references.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"

namespace rushlight {
namespace {

namespace fs = std::filesystem;

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

bool same_but_for_case(const fs::path& a, const fs::path& b) {
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  return std::ranges::equal(to_utf8(a), to_utf8(b), {}, lower, lower);
}

/// Follows `steps` from `found`, taking a name in another case where the exact one is missing. Empty if it is lost.
fs::path find_in_any_case(fs::path found, const fs::path& steps) {
  for (const fs::path& step : steps) {
    fs::path match = is_there(found / step) ? step : fs::path();
    std::error_code error;
    for (fs::directory_iterator entry(found.empty() ? "." : found, error), end; match.empty() && entry != end;
         entry.increment(error)) {
      if (same_but_for_case(entry->path().filename(), step)) match = entry->path().filename();
    }
    if (match.empty()) return {};
    found /= match;
  }
  return found;
}

bool lies_within(const fs::path& path, const fs::path& folder) {
  std::error_code path_error, folder_error;
  const fs::path real_path = fs::weakly_canonical(fs::absolute(path), path_error);
  const fs::path real_folder = fs::canonical(folder, folder_error);
  return !path_error && !folder_error && std::ranges::mismatch(real_folder, real_path).in1 == real_folder.end();
}

}  // namespace

fs::path References::resolve(std::string_view name) const {
  if (name.empty() || name.find('\0') != std::string_view::npos) fail(ErrorCode::format, "must name a file");
  if (const std::size_t colon = name.find("://"); colon != std::string_view::npos && colon > 1) {
    fail(ErrorCode::file, "{} is a URL, which is never opened; give a path to a local copy", name);
  }
  std::string forward(name);
  std::ranges::replace(forward, '\\', '/');
  const fs::path written = path_from_utf8(forward);
  fs::path path = folder / written;
  if (!is_there(path)) {
    // An absolute path from the author's machine usually means a file that travelled beside this one.
    const bool absolute = forward.starts_with('/') || forward.find(":/") == 1;
    const fs::path found = find_in_any_case(folder, absolute ? written.filename() : written);
    if (!found.empty()) path = found;
  }
  if (!confined_to.empty() && !lies_within(path, confined_to)) {
    fail(ErrorCode::file, "{} lies outside the scene's folder, to which it is confined", name);
  }
  return path;
}

}  // namespace rushlight
