#include "os/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>

#include "os/paths.hpp"
#include "os/posix/errors.hpp"

namespace rushlight {

namespace fs = std::filesystem;

namespace {

/// Makes a rename within it outlast a power cut. Not every file system can.
void flush_folder(const fs::path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

}  // namespace

bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

std::string identity_of(const fs::path& path) {
  struct stat found = {};
  if (stat(path.c_str(), &found) == 0)
    return S_ISREG(found.st_mode) ? fmt::format("{}:{}", found.st_dev, found.st_ino) : "";
  return to_utf8(real_path_of(link_target(path)));
}

fs::path plain_spelling_of(const fs::path& path) {
  return path.lexically_normal();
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

std::int64_t write_time_of(const fs::path& path) {
  std::error_code missing;
  const fs::file_time_type time = fs::last_write_time(path, missing);
  return missing ? 0 : static_cast<std::int64_t>(time.time_since_epoch().count());
}

void check_may_replace(const fs::path& path) {
  struct stat file = {}, folder = {};
  // This also fails for a link that the system would not follow, such as another user's in /tmp.
  const bool is_there = stat(path.c_str(), &file) == 0;
  if (!is_there && errno != ENOENT) fail_with_errno();
  const fs::path parent = folder_of(link_target(path));
  if (is_there && S_ISDIR(file.st_mode)) fail(ErrorCode::file, "it is a folder");
  if (is_there && !S_ISREG(file.st_mode)) return;
  if (stat(parent.c_str(), &folder) != 0) fail(ErrorCode::file, "there is no folder {}", to_utf8(parent));
  if (!is_there) return;
  // The system lets root write to anything, but the mode still says what its owner wants.
  if ((file.st_mode & 0222) == 0 || faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) != 0)
    fail(ErrorCode::file, "it is read-only");
  if (const uid_t user = geteuid();
      folder.st_mode & S_ISVTX && user != 0 && user != file.st_uid && user != folder.st_uid)
    fail(ErrorCode::file, "it belongs to another user");
}

void rename_over(const fs::path& draft, const fs::path& target) {
  if (rename(draft.c_str(), target.c_str()) != 0) fail_with_errno();
  flush_folder(folder_of(target));
}

void keep_new_files_as_private_as(const fs::path& path) {
  struct stat file = {};
  if (stat(path.c_str(), &file) != 0) return;
  const mode_t hidden = (file.st_mode & S_IRGRP ? 0 : S_IRWXG) | (file.st_mode & S_IROTH ? 0 : S_IRWXO);
  umask(umask(0077) | hidden);
}

void share_like_its_folder(const fs::path& path) {
  std::error_code ignored;
  constexpr fs::perms runnable = fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec;
  fs::permissions(path, fs::status(folder_of(path), ignored).permissions() & fs::perms::all & ~runnable, ignored);
}

}  // namespace rushlight
