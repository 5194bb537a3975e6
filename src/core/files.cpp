#include "core/files.hpp"

#include <algorithm>
#include <cerrno>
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

std::string extension_of(const fs::path& path) {
  return lower_case(to_utf8(path.extension()));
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

}  // namespace rushlight
