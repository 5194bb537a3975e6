#include "core/files.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <mutex>
#include <random>

#if defined(_WIN32)
#include <io.h>
#include <process.h>
#else
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

extern char** environ;
#endif

#include "core/error.hpp"

namespace rushlight {

namespace fs = std::filesystem;

namespace {

std::mutex read_log_mutex;
ReadLog* read_log = nullptr;

}  // namespace

ReadLog::ReadLog() {
  const std::scoped_lock lock(read_log_mutex);
  read_log = this;
}

ReadLog::~ReadLog() {
  const std::scoped_lock lock(read_log_mutex);
  read_log = nullptr;
}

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
  if (const std::scoped_lock lock(read_log_mutex); read_log) read_log->paths.push_back(path);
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

void run_program(std::vector<std::string> words) {
#if defined(_WIN32)
  // Windows joins the words into one line. No file's name holds a quote.
  std::vector<std::wstring> quoted;
  for (const std::string& word : words) quoted.push_back(L'"' + path_from_utf8(word).wstring() + L'"');
  std::vector<const wchar_t*> arguments;
  for (const std::wstring& word : quoted) arguments.push_back(word.c_str());
  arguments.push_back(nullptr);
  const std::intptr_t status = _wspawnvp(_P_WAIT, path_from_utf8(words[0]).c_str(), arguments.data());
  const int error = status == -1 ? errno : 0;
#else
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  int status = 0;
  const int error = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  while (error == 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
#endif
  if (error != 0) fail(ErrorCode::file, "cannot run {}: {}", words[0], std::generic_category().message(error));
  if (status != 0) fail(ErrorCode::file, "{} failed", words[0]);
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
