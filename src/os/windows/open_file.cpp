#include "os/open_file.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <vector>

#include "core/error.hpp"
#include "os/windows/win32.hpp"
// These need windows.h first.
#include <aclapi.h>
#include <sddl.h>

namespace rushlight {
namespace {

namespace fs = std::filesystem;

/// A security descriptor that admits only the user.
win32::LocalMemory private_descriptor() {
  HANDLE opened = nullptr;
  if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &opened)) win32::fail_with();
  const win32::Handle token(opened);
  struct {
    TOKEN_USER user;
    BYTE room[SECURITY_MAX_SID_SIZE];
  } facts{};
  DWORD size = 0;
  wchar_t* user = nullptr;
  if (!GetTokenInformation(token.get(), TokenUser, &facts, sizeof facts, &size) ||
      !ConvertSidToStringSidW(facts.user.User.Sid, &user))
    win32::fail_with();
  const win32::LocalMemory user_memory(user);
  const std::wstring rule = L"D:P(A;;FA;;;" + std::wstring(user) + L")";
  void* descriptor = nullptr;
  if (!ConvertStringSecurityDescriptorToSecurityDescriptorW(rule.c_str(), SDDL_REVISION_1, &descriptor, nullptr))
    win32::fail_with();
  return win32::LocalMemory(descriptor);
}

win32::Handle open_to_append(const fs::path& path) {
  // A file that is removed keeps its name, and refuses everyone, until the last program has closed it.
  constexpr int tries = 10, pause_ms = 20;
  for (int tried = 1;; ++tried, Sleep(pause_ms)) {
    // Locking needs the right to read.
    win32::Handle file = win32::own(CreateFileW(path.c_str(), GENERIC_READ | FILE_APPEND_DATA, win32::share_all,
                                                nullptr, OPEN_ALWAYS, FILE_FLAG_OPEN_REPARSE_POINT, nullptr));
    if (!file && (GetLastError() != ERROR_ACCESS_DENIED || tried == tries)) win32::fail_with();
    if (!file) continue;
    FILE_ATTRIBUTE_TAG_INFO tag{};
    GetFileInformationByHandleEx(file.get(), FileAttributeTagInfo, &tag, sizeof tag);
    if (tag.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT && IsReparseTagNameSurrogate(tag.ReparseTag))
      fail(ErrorCode::file, "it is a link");
    return file;
  }
}

win32::Handle open_in_mode(const fs::path& path, OpenFile::Mode mode) {
  if (mode == OpenFile::Mode::append) return open_to_append(path);
  const win32::LocalMemory descriptor = mode == OpenFile::Mode::create_private ? private_descriptor() : nullptr;
  SECURITY_ATTRIBUTES security{sizeof security, descriptor.get(), FALSE};
  const DWORD creation = mode == OpenFile::Mode::existing ? OPEN_EXISTING : CREATE_NEW;
  win32::Handle file =
      win32::own(CreateFileW(path.c_str(), GENERIC_WRITE, win32::share_all, &security, creation, 0, nullptr));
  if (!file) win32::fail_with();
  return file;
}

}  // namespace

/// Where a lock lies. Windows lets no one else read or write locked bytes, so they are moved past any real content.
struct LockedBytes {
  static constexpr std::int64_t shift = std::int64_t{1} << 44;

  static LockedBytes of(std::int64_t first, std::int64_t count) {
    return {first + shift, count == 0 ? std::numeric_limits<std::int64_t>::max() : first + shift + count};
  }

  /// Returns false if another holds some of them.
  bool lock(HANDLE file, DWORD flags) const {
    OVERLAPPED place = start();
    return LockFileEx(file, flags | LOCKFILE_EXCLUSIVE_LOCK, 0, low(end - first), high(end - first), &place) ||
           GetLastError() != ERROR_LOCK_VIOLATION;
  }
  void unlock(HANDLE file) const {
    OVERLAPPED place = start();
    UnlockFileEx(file, 0, low(end - first), high(end - first), &place);
  }

  OVERLAPPED start() const {
    OVERLAPPED place{};
    place.Offset = low(first);
    place.OffsetHigh = high(first);
    return place;
  }
  static DWORD low(std::int64_t number) { return static_cast<DWORD>(number); }
  static DWORD high(std::int64_t number) { return static_cast<DWORD>(number >> 32); }

  std::int64_t first, end;
};

struct OpenFile::State {
  // Windows ends the locks of a closed file only when it finds the time.
  ~State() {
    for (const auto& [first, bytes] : held) bytes.unlock(file.get());
  }

  /// Windows refuses bytes that the same file holds already, so only the gaps are asked for.
  bool lock(LockedBytes wanted, DWORD flags) {
    std::vector<LockedBytes> gaps;
    for (const auto& [first, bytes] : held) {
      if (wanted.first < std::min(first, wanted.end)) gaps.push_back({wanted.first, std::min(first, wanted.end)});
      wanted.first = std::max(wanted.first, bytes.end);
    }
    if (wanted.first < wanted.end) gaps.push_back(wanted);
    for (std::size_t taken = 0; taken < gaps.size(); ++taken) {
      if (gaps[taken].lock(file.get(), flags)) continue;
      while (taken > 0) gaps[--taken].unlock(file.get());
      return false;
    }
    for (const LockedBytes& gap : gaps) held.emplace(gap.first, gap);
    return true;
  }

  win32::Handle file;
  std::map<std::int64_t, LockedBytes> held;  ///< By their first byte.
};

OpenFile::OpenFile(const fs::path& path, Mode mode) : state_(new State{open_in_mode(path, mode)}) {}

OpenFile::~OpenFile() = default;

void OpenFile::write(std::span<const std::byte> content) const {
  constexpr std::size_t most_at_once = 1 << 24;
  while (!content.empty()) {
    const auto count = static_cast<DWORD>(std::min(content.size(), most_at_once));
    DWORD written = 0;
    if (!WriteFile(state_->file.get(), content.data(), count, &written, nullptr)) win32::fail_with();
    content = content.subspan(written);
  }
}

void OpenFile::flush() const {
  if (GetFileType(state_->file.get()) == FILE_TYPE_DISK && !FlushFileBuffers(state_->file.get())) win32::fail_with();
}

void OpenFile::copy_permissions(const fs::path& from) const {
  ACL* list = nullptr;
  void* descriptor = nullptr;
  if (GetNamedSecurityInfoW(from.c_str(), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, nullptr, nullptr, &list, nullptr,
                            &descriptor) != ERROR_SUCCESS)
    return;
  const win32::LocalMemory memory(descriptor);
  SECURITY_DESCRIPTOR_CONTROL control = 0;
  DWORD revision = 0;
  GetSecurityDescriptorControl(descriptor, &control, &revision);
  const SECURITY_INFORMATION inheritance =
      control & SE_DACL_PROTECTED ? PROTECTED_DACL_SECURITY_INFORMATION : UNPROTECTED_DACL_SECURITY_INFORMATION;
  if (const win32::Handle file =
          win32::own(ReOpenFile(state_->file.get(), READ_CONTROL | WRITE_DAC, win32::share_all, 0)))
    SetSecurityInfo(file.get(), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION | inheritance, nullptr, nullptr, list,
                    nullptr);
}

bool OpenFile::is_at(const fs::path& path) const {
  const win32::Handle named = win32::open_existing(path, 0, FILE_FLAG_OPEN_REPARSE_POINT);
  return named && win32::file_number(named.get()) == win32::file_number(state_->file.get());
}

bool OpenFile::try_lock(std::int64_t first, std::int64_t count) const {
  return state_->lock(LockedBytes::of(first, count), LOCKFILE_FAIL_IMMEDIATELY);
}

void OpenFile::lock(std::int64_t first, std::int64_t count) const {
  state_->lock(LockedBytes::of(first, count), 0);
}

void OpenFile::unlock(std::int64_t first, std::int64_t count) const {
  const LockedBytes range = LockedBytes::of(first, count);
  auto& held = state_->held;
  for (auto next = held.lower_bound(range.first); next != held.end() && next->second.end <= range.end;) {
    next->second.unlock(state_->file.get());
    next = held.erase(next);
  }
}

}  // namespace rushlight
