#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "os/paths.hpp"

// Naming and reading files. core/writing.hpp writes them.
namespace rushlight {

/// With its dot, in lower case.
std::string extension_of(const std::filesystem::path& path);

bool is_there(const std::filesystem::path& path);
/// The same, but a link that leads nowhere counts.
bool is_taken(const std::filesystem::path& path);
bool is_file(const std::filesystem::path& path);

/// Throws Error with the path and the cause. Only regular files are read, so that a pipe cannot hang a reader.
std::vector<std::byte> read_file(const std::filesystem::path& path);
/// The same for a file that is too large to keep in memory. A ReadWatcher is still shown all of it, for a moment.
std::ifstream open_for_reading(const std::filesystem::path& path);

/// While it lives, it tells of each file that the process reads, one call at a time. There may be one at a time.
class ReadWatcher {
 public:
  using Notify = std::function<void(const std::filesystem::path& path, std::span<const std::byte> content)>;

  explicit ReadWatcher(Notify notify);
  ReadWatcher(const ReadWatcher&) = delete;
  ~ReadWatcher();
};

inline std::span<const std::byte> text_bytes(std::string_view text) {
  return {reinterpret_cast<const std::byte*>(text.data()), text.size()};
}

inline std::string_view as_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Throws Error if a file is empty, or is a Git LFS pointer in place of the real one.
void check_has_content(std::span<const std::byte> content);

}  // namespace rushlight
