#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rushlight/load.hpp"

namespace rushlight {

/// Whether a file's extension is that of a model, which is never read as anything that may reach further.
bool is_model_name(const std::filesystem::path& path);

/// Finds the files that a file names, and keeps it to those that it may name. Any thread may use it.
///
/// Names may have been saved on Windows: with backslashes, in another letter case than the file's, or in Windows-1252.
class References {
 public:
  /// For the names in the file that the user gave, if that is a scene file or a map.
  explicit References(const std::filesystem::path& file, const LoadOptions& options = {});

  /// For the names in a file that this one named.
  References from(const std::filesystem::path& file) const;
  /// A model may be anyone's, so it reaches only its own folder, ../textures, the folder of the file that the user
  /// gave, and those that the user allows. What is not there under its path is sought there by its name.
  References from_model(const std::filesystem::path& file) const;

  /// Throws Error for a URL, and for a file out of reach. If nothing matches, it returns the path as written, so that
  /// reading it says what is wrong.
  std::filesystem::path resolve(std::string_view name) const;
  /// For a name that is only a guess.
  std::optional<std::filesystem::path> find(std::string_view name) const;
  /// The files within reach whose names end so, from this one's folder or else the nearest above it that has any.
  std::vector<std::filesystem::path> find_above(std::string_view ending) const;
  /// For a file that is named and not read. An output must not replace that either.
  void mention(std::string_view name) const;

  /// Whether code that the file names may be run.
  bool may_run_code() const;

  /// The absolute path of each file that has been named in this load, with how a scene file or a map wrote it.
  std::map<std::filesystem::path, std::string> named_files() const;

 private:
  struct Load;
  /// A folder within reach, with all below it.
  struct Root {
    std::filesystem::path path, real_path;
  };

  bool reaches(const std::filesystem::path& path) const;
  std::optional<std::filesystem::path> seek(const std::filesystem::path& written, bool everywhere) const;
  const std::filesystem::path& noted(const std::filesystem::path& path, std::string_view name) const;

  std::shared_ptr<Load> load_;
  std::filesystem::path folder_;  ///< Where relative names start.
  std::vector<Root> roots_;       ///< With none, it reaches every file.
  bool in_model_ = false;
};

}  // namespace rushlight
