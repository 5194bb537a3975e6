#include "os/paths.hpp"

#include <algorithm>

#include "os/windows/win32.hpp"

namespace rushlight {

namespace fs = std::filesystem;

namespace {

/// Windows takes what follows as it is written, so there a forward slash parts nothing.
constexpr std::wstring_view verbatim_prefix = LR"(\\?\)", verbatim_share_prefix = LR"(\\?\UNC\)";

/// Empty if it is not there, or its file system does not say.
fs::path final_name_of(const fs::path& path) {
  const win32::Handle file = win32::open_existing(path);
  if (!file) return {};
  const std::wstring name =
      win32::text_from([&](wchar_t* text, DWORD size) { return GetFinalPathNameByHandleW(file.get(), text, size, 0); });
  if (name.starts_with(verbatim_share_prefix)) return LR"(\\)" + name.substr(verbatim_share_prefix.size());
  return name.substr(name.starts_with(verbatim_prefix) ? verbatim_prefix.size() : 0);
}

}  // namespace

fs::path path_from_utf8(std::string_view text) {
  return win32::widen(text);
}

std::string to_utf8(const fs::path& path) {
  std::string text = win32::narrow(path.native());
  if (!path.native().starts_with(verbatim_prefix)) std::ranges::replace(text, '\\', '/');
  return text;
}

// MinGW's std::filesystem knows neither links nor junctions.
fs::path real_path_of(const fs::path& path) {
  const fs::path whole =
      win32::text_from([&](wchar_t* text, DWORD size) { return GetFullPathNameW(path.c_str(), size, text, nullptr); });
  for (fs::path start = whole; start.has_relative_path(); start = start.parent_path()) {
    const fs::path real = final_name_of(start);
    if (real.empty()) continue;
    const fs::path rest = whole.lexically_relative(start);
    return rest == "." ? real : real / rest;
  }
  return whole;
}

fs::path link_target(const fs::path& path) {
  const DWORD attributes = GetFileAttributesW(path.c_str());
  return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_REPARSE_POINT ? real_path_of(path) : path;
}

std::optional<fs::path> cache_folder() {
  const fs::path folder = win32::environment_variable(L"LOCALAPPDATA");
  return folder.empty() ? std::nullopt : std::optional(folder / "rushlight");
}

}  // namespace rushlight
