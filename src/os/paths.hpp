#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

// How the system names files.
namespace rushlight {

std::filesystem::path path_from_utf8(std::string_view text);
/// With forward slashes on every system.
std::string to_utf8(const std::filesystem::path& path);

/// Absolute, and through every link in as much of it as is there. Empty if that cannot be known.
std::filesystem::path real_path_of(const std::filesystem::path& path);
/// The file at the end of any links, whether or not it is there.
std::filesystem::path link_target(const std::filesystem::path& path);

/// "." for a bare name.
inline std::filesystem::path folder_of(const std::filesystem::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

/// The user's folder for our caches, if the system names one. It may not exist yet.
std::optional<std::filesystem::path> cache_folder();

}  // namespace rushlight
