#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Every call to the operating system is here.
namespace rushlight {

std::filesystem::path path_from_utf8(std::string_view text);
std::string to_utf8(const std::filesystem::path& path);
/// With its dot, in lower case.
std::string extension_of(const std::filesystem::path& path);

/// Throws Error with the path and the cause. Only regular files are read, so that a pipe cannot hang a reader.
std::vector<std::byte> read_file(const std::filesystem::path& path);

/// While it lives, it notes each file that the process reads. There may be one at a time.
class ReadLog {
 public:
  ReadLog();
  ReadLog(const ReadLog&) = delete;
  ~ReadLog();

  std::vector<std::filesystem::path> paths;
};

inline std::string_view as_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Throws Error if a file is empty, or is a Git LFS pointer in place of the real one.
void check_has_content(std::span<const std::byte> content);

/// The file appears whole, or an earlier one stays as it was.
void write_file(const std::filesystem::path& path, std::span<const std::byte> content);

/// Runs a program from the PATH with no shell, and drops its standard output. `words` start with its name. Throws Error
/// if it cannot start, or fails.
void run_program(std::vector<std::string> words);

/// Whether someone is watching stderr, so that progress is worth showing.
bool stderr_is_a_terminal();

/// The user's folder for our caches, if the system names one. It may not exist yet.
std::optional<std::filesystem::path> cache_folder();

}  // namespace rushlight
