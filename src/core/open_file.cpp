#include "core/open_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <vector>

#include "core/error.hpp"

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

void fail_with_errno() {
  fail(ErrorCode::file, "{}", std::generic_category().message(errno));
}

OpenFile::OpenFile(const std::filesystem::path& path, Mode mode)
    : descriptor_(
          open(path.c_str(), O_WRONLY | O_CLOEXEC | flags_of(mode), mode == Mode::create_private ? 0600 : 0666)) {
  if (descriptor_ < 0) fail_with_errno();
}

OpenFile& OpenFile::operator=(OpenFile&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  return *this;
}

OpenFile::~OpenFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

void OpenFile::write(std::span<const std::byte> content) const {
  while (!content.empty()) {
    const ssize_t written = ::write(descriptor_, content.data(), content.size());
    if (written < 0 && errno != EINTR) fail_with_errno();
    if (written > 0) content = content.subspan(written);
  }
}

void OpenFile::flush() const {
  // EINVAL is from a file that has no disk behind it.
  if (fsync(descriptor_) != 0 && errno != EINVAL) fail_with_errno();
}

void OpenFile::copy_permissions(const std::filesystem::path& from) const {
  struct stat earlier = {};
  if (stat(from.c_str(), &earlier) != 0) return;
  const bool same_group = fchown(descriptor_, earlier.st_uid, earlier.st_gid) == 0 ||
                          fchown(descriptor_, static_cast<uid_t>(-1), earlier.st_gid) == 0;

#ifndef __EMSCRIPTEN__
  constexpr const char* access_list = "system.posix_acl_access";
  constexpr std::size_t longest_attribute = 1 << 16;
  std::vector<char> list(longest_attribute);
  if (const ssize_t size = getxattr(from.c_str(), access_list, list.data(), list.size()); size > 0) {
    fsetxattr(descriptor_, access_list, list.data(), size, 0);
  } else {
    fremovexattr(descriptor_, access_list);  // One that the folder handed down.
  }
#endif
  // What one group was allowed is not for another. A file system without modes refuses this, to no harm.
  fchmod(descriptor_, earlier.st_mode & (same_group ? 0777 : 0707));
}

bool OpenFile::is_at(const std::filesystem::path& path) const {
  struct stat opened = {}, named = {};
  return fstat(descriptor_, &opened) == 0 && lstat(path.c_str(), &named) == 0 && opened.st_dev == named.st_dev &&
         opened.st_ino == named.st_ino;
}

bool OpenFile::try_lock(std::int64_t first, std::int64_t count) const {
  return set_lock(descriptor_, F_OFD_SETLK, F_WRLCK, first, count);
}

void OpenFile::lock(std::int64_t first, std::int64_t count) const {
  set_lock(descriptor_, F_OFD_SETLKW, F_WRLCK, first, count);
}

void OpenFile::unlock(std::int64_t first, std::int64_t count) const {
  set_lock(descriptor_, F_OFD_SETLK, F_UNLCK, first, count);
}

}  // namespace rushlight
