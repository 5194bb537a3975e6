#pragma once

#include <filesystem>
#include <string_view>

namespace rushlight {

/// Finds the files that a file names.
struct References {
  /// Where relative names start: the folder of the file that holds them.
  std::filesystem::path folder;
  /// If not empty, a name that leads out of this folder, through a link or otherwise, is an error.
  std::filesystem::path confined_to;

  /// `name` is UTF-8, and may have been saved on Windows: with backslashes, or in another letter case than the file's.
  /// Throws Error for a URL. If nothing matches, it returns the path as written, so that reading it says what is wrong.
  std::filesystem::path resolve(std::string_view name) const;

  /// For the names in a file that this one named.
  References from(const std::filesystem::path& file) const { return {file.parent_path(), confined_to}; }
};

}  // namespace rushlight
