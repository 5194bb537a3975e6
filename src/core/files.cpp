#include "core/files.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <random>

#if defined(_WIN32)
#include <io.h>
#else
#include <unistd.h>
#endif

#include "core/error.hpp"

namespace rushlight {

namespace fs = std::filesystem;

fs::path path_from_utf8(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}

std::string to_utf8(const fs::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

std::string extension_of(const fs::path& path) {
  std::string extension = to_utf8(path.extension());
  std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
  return extension;
}

std::vector<std::byte> read_file(const fs::path& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) fail(ErrorCode::file, "{}: cannot read: {}", to_utf8(path), error.message());
  std::vector<std::byte> content(size);
  std::ifstream file(path, std::ios::binary);
  if (!file.read(reinterpret_cast<char*>(content.data()), static_cast<std::streamsize>(size))) {
    fail(ErrorCode::file, "{}: cannot read: {}", to_utf8(path), std::generic_category().message(errno));
  }
  return content;
}

void check_has_content(std::span<const std::byte> content) {
  if (content.empty()) fail(ErrorCode::format, "the file is empty");
  if (as_text(content).starts_with("version https://git-lfs")) {
    fail(ErrorCode::format, "the file is a Git LFS pointer; fetch its content with `git lfs pull`");
  }
}

void write_file(const fs::path& path, std::span<const std::byte> content) {
  const fs::path partial = path.parent_path() / fmt::format(".rushlight-{:08x}.part", std::random_device()());
  std::ofstream file(partial, std::ios::binary);
  file.write(reinterpret_cast<const char*>(content.data()), static_cast<std::streamsize>(content.size()));
  file.close();
  std::error_code error;
  if (file) {
    fs::rename(partial, path, error);
  } else {
    error = {errno == 0 ? EIO : errno, std::generic_category()};
  }
  if (!error) return;
  std::error_code ignored;
  fs::remove(partial, ignored);
  fail(ErrorCode::file, "{}: cannot write: {}", to_utf8(path), error.message());
}

bool stderr_is_a_terminal() {
  constexpr int standard_error = 2;
  return isatty(standard_error) != 0;
}

std::optional<fs::path> cache_folder() {
  for (const char* name : {"XDG_CACHE_HOME", "LOCALAPPDATA"}) {
    if (const char* folder = std::getenv(name); folder && *folder) return fs::path(folder) / "rushlight";
  }
  if (const char* home = std::getenv("HOME"); home && *home) return fs::path(home) / ".cache" / "rushlight";
  return std::nullopt;
}

}  // namespace rushlight
