#include "core/files.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <mutex>

#include "core/error.hpp"
#include "core/spelling.hpp"

namespace rushlight {

namespace fs = std::filesystem;

namespace {

std::mutex watcher_mutex;
ReadWatcher::Notify watcher;

bool is_watched() {
  const std::scoped_lock lock(watcher_mutex);
  return static_cast<bool>(watcher);
}

}  // namespace

ReadWatcher::ReadWatcher(Notify notify) {
  const std::scoped_lock lock(watcher_mutex);
  watcher = std::move(notify);
}

ReadWatcher::~ReadWatcher() {
  const std::scoped_lock lock(watcher_mutex);
  watcher = {};
}

fs::path path_from_utf8(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}

std::string to_utf8(const fs::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

std::string extension_of(const fs::path& path) {
  return lower_case(to_utf8(path.extension()));
}

fs::path folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

bool is_taken(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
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
  if (const std::scoped_lock lock(watcher_mutex); watcher) watcher(path, content);
  return content;
}

std::string stamp_of(const fs::path& path) {
  using namespace std::chrono;
  constexpr milliseconds clock_tick(20);
  struct stat file = {};
  if (stat(path.c_str(), &file) != 0) return "";
  const nanoseconds changed = seconds(file.st_ctim.tv_sec) + nanoseconds(file.st_ctim.tv_nsec);
  if (abs(system_clock::now().time_since_epoch() - changed) < clock_tick) return "";
  return fmt::format("{} {} {} {}", file.st_dev, file.st_ino, file.st_size, changed.count());
}

std::ifstream open_for_reading(const fs::path& path) {
  // What is not a regular file is refused there, with the cause.
  if (is_watched() || !is_file(path)) read_file(path);
  std::ifstream file(path, std::ios::binary);
  if (!file) fail(ErrorCode::file, "{}: cannot read: {}", to_utf8(path), std::generic_category().message(errno));
  return file;
}

void check_has_content(std::span<const std::byte> content) {
  if (content.empty()) fail(ErrorCode::format, "the file is empty");
  if (as_text(content).starts_with("version https://git-lfs")) {
    fail(ErrorCode::format, "the file is a Git LFS pointer; fetch its content with `git lfs pull`");
  }
}

std::optional<fs::path> cache_folder() {
  for (const char* name : {"XDG_CACHE_HOME", "LOCALAPPDATA"}) {
    if (const char* folder = std::getenv(name); folder && *folder) return fs::path(folder) / "rushlight";
  }
  if (const char* home = std::getenv("HOME"); home && *home) return fs::path(home) / ".cache" / "rushlight";
  return std::nullopt;
}

}  // namespace rushlight
