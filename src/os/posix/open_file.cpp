#include "os/open_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <vector>

#include "os/posix/errors.hpp"

namespace rushlight {
namespace {

int flags_of(OpenFile::Mode mode) {
  if (mode == OpenFile::Mode::existing) return 0;
  return O_CREAT | (mode == OpenFile::Mode::append ? O_APPEND | O_NOFOLLOW | O_NONBLOCK : O_EXCL);
}

/// Returns false if another holds it.
bool set_lock(int descriptor, int command, short type, std::int64_t first, std::int64_t count) {
  struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = first, .l_len = count};
  while (fcntl(descriptor, command, &range) != 0) {
    if (errno != EINTR) return errno != EAGAIN && errno != EACCES;
  }
  return true;
}

}  // namespace

struct OpenFile::State {
  int descriptor = -1;
};

OpenFile::OpenFile(const std::filesystem::path& path, Mode mode) : state_(std::make_unique<State>()) {
  state_->descriptor =
      open(path.c_str(), O_WRONLY | O_CLOEXEC | flags_of(mode), mode == Mode::create_private ? 0600 : 0666);
  if (state_->descriptor < 0) fail_with_errno();
}

OpenFile::~OpenFile() {
  close(state_->descriptor);
}

void OpenFile::write(std::span<const std::byte> content) const {
  while (!content.empty()) {
    const ssize_t written = ::write(state_->descriptor, content.data(), content.size());
    if (written < 0 && errno != EINTR) fail_with_errno();
    if (written > 0) content = content.subspan(written);
  }
}

void OpenFile::flush() const {
  // EINVAL is from a file that has no disk behind it.
  if (fsync(state_->descriptor) != 0 && errno != EINVAL) fail_with_errno();
}

void OpenFile::copy_permissions(const std::filesystem::path& from) const {
  struct stat earlier = {};
  if (stat(from.c_str(), &earlier) != 0) return;
  const bool same_group = fchown(state_->descriptor, earlier.st_uid, earlier.st_gid) == 0 ||
                          fchown(state_->descriptor, static_cast<uid_t>(-1), earlier.st_gid) == 0;

#ifndef __EMSCRIPTEN__
  constexpr const char* access_list = "system.posix_acl_access";
  constexpr std::size_t longest_attribute = 1 << 16;
  std::vector<char> list(longest_attribute);
  if (const ssize_t size = getxattr(from.c_str(), access_list, list.data(), list.size()); size > 0) {
    fsetxattr(state_->descriptor, access_list, list.data(), size, 0);
  } else {
    fremovexattr(state_->descriptor, access_list);  // One that the folder handed down.
  }
#endif
  // What one group was allowed is not for another. A file system without modes refuses this, to no harm.
  fchmod(state_->descriptor, earlier.st_mode & (same_group ? 0777 : 0707));
}

bool OpenFile::is_at(const std::filesystem::path& path) const {
  struct stat opened = {}, named = {};
  return fstat(state_->descriptor, &opened) == 0 && lstat(path.c_str(), &named) == 0 && opened.st_dev == named.st_dev &&
         opened.st_ino == named.st_ino;
}

bool OpenFile::try_lock(std::int64_t first, std::int64_t count) const {
  return set_lock(state_->descriptor, F_OFD_SETLK, F_WRLCK, first, count);
}

void OpenFile::lock(std::int64_t first, std::int64_t count) const {
  set_lock(state_->descriptor, F_OFD_SETLKW, F_WRLCK, first, count);
}

void OpenFile::unlock(std::int64_t first, std::int64_t count) const {
  set_lock(state_->descriptor, F_OFD_SETLK, F_UNLCK, first, count);
}

}  // namespace rushlight
