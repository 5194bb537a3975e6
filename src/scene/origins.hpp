#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace rushlight {

/// Every file that a scene was read from, or that those name. Its frames share it, on any thread.
class InputFiles {
 public:
  void add(const std::filesystem::path& path) {
    const std::scoped_lock lock(mutex_);
    paths_.insert(std::filesystem::absolute(path));
  }
  std::vector<std::filesystem::path> list() const {
    const std::scoped_lock lock(mutex_);
    return {paths_.begin(), paths_.end()};
  }

 private:
  mutable std::mutex mutex_;
  std::set<std::filesystem::path> paths_;
};

/// Where a scene's parts came from. Paths are absolute.
struct Origins {
  /// The files of models, textures, shaders and profiles, by their ids' generations.
  std::map<std::uint32_t, std::filesystem::path> sources;
  std::shared_ptr<InputFiles> inputs = std::make_shared<InputFiles>();

  // Of the scene file, if there was one.
  std::filesystem::path scene_file;
  std::string schema;
  std::map<std::filesystem::path, std::string> spellings;  ///< How it wrote each file's name.
  std::set<std::filesystem::path> code_files;              ///< Its shaders, and all that they include.
};

}  // namespace rushlight
