#include "os/files.hpp"

#include <cstring>
#include <vector>

#include "core/error.hpp"
#include "os/paths.hpp"
#include "os/windows/win32.hpp"

namespace rushlight {

namespace fs = std::filesystem;

namespace {

/// Unlike MoveFileEx(), it replaces a file that others have open, if they allow that. It needs NTFS and Windows 10.
bool rename_as_posix_does(const fs::path& draft, const fs::path& target) {
  // MinGW's headers lack these.
  constexpr auto rename_with_flags = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);
  constexpr DWORD replace_with_posix_semantics = 0x1 | 0x2;

  std::error_code ignored;
  const std::wstring name = fs::absolute(target, ignored).native();
  std::vector<std::byte> request(sizeof(FILE_RENAME_INFO) + name.size() * sizeof(wchar_t));
  const auto name_bytes = static_cast<DWORD>(name.size() * sizeof(wchar_t));
  std::memcpy(request.data(), &replace_with_posix_semantics, sizeof(DWORD));
  std::memcpy(&request[offsetof(FILE_RENAME_INFO, FileNameLength)], &name_bytes, sizeof(DWORD));
  std::memcpy(&request[offsetof(FILE_RENAME_INFO, FileName)], name.data(), name_bytes);
  const win32::Handle file = win32::open_existing(draft, DELETE, FILE_FLAG_WRITE_THROUGH);
  return file &&
         SetFileInformationByHandle(file.get(), rename_with_flags, request.data(), static_cast<DWORD>(request.size()));
}

/// Whether some program has it open, and lets no one replace it.
bool is_held(const fs::path& path) {
  return !win32::open_existing(path, DELETE) && GetLastError() == ERROR_SHARING_VIOLATION;
}

}  // namespace

// NUL, CON and their like are names in every folder.
bool is_stream(const fs::path& path) {
  return win32::text_from(
             [&](wchar_t* text, DWORD size) { return GetFullPathNameW(path.c_str(), size, text, nullptr); })
      .starts_with(LR"(\\.\)");
}

std::string identity_of(const fs::path& path) {
  if (is_stream(path)) return "";
  if (const win32::Handle file = win32::open_existing(path)) {
    if (std::string number = win32::file_number(file.get()); !number.empty()) return number;
  }
  return to_utf8(plain_spelling_of(real_path_of(path)));
}

fs::path plain_spelling_of(const fs::path& path) {
  std::wstring name = path.lexically_normal().native();
  CharUpperW(name.data());
  return name;
}

std::string stamp_of(const fs::path& path) {
  constexpr std::int64_t clock_tick = 200'000;  // 20 ms, in the units of a FILETIME.
  const win32::Handle file = win32::open_existing(path);
  FILE_BASIC_INFO times{};
  LARGE_INTEGER size{};
  if (!file || !GetFileInformationByHandleEx(file.get(), FileBasicInfo, &times, sizeof times) ||
      !GetFileSizeEx(file.get(), &size))
    return "";
  // FAT keeps no time of change.
  const std::int64_t changed = times.ChangeTime.QuadPart ? times.ChangeTime.QuadPart : times.LastWriteTime.QuadPart;
  FILETIME now{};
  GetSystemTimeAsFileTime(&now);
  if (std::abs((std::int64_t{now.dwHighDateTime} << 32 | now.dwLowDateTime) - changed) < clock_tick) return "";
  return fmt::format("{} {} {}", win32::file_number(file.get()), size.QuadPart, changed);
}

std::int64_t write_time_of(const fs::path& path) {
  const win32::Handle file = win32::open_existing(path);
  FILE_BASIC_INFO times{};
  if (!file || !GetFileInformationByHandleEx(file.get(), FileBasicInfo, &times, sizeof times)) return 0;
  return times.LastWriteTime.QuadPart;
}

void check_may_replace(const fs::path& path) {
  if (is_stream(path)) return;
  // After a colon, the rest would name a hidden stream of another file.
  if (path.filename().native().find_first_of(LR"(<>:"|?*)") != std::wstring::npos)
    fail(ErrorCode::file, R"(on Windows a name may hold none of < > : " | ? *)");
  const DWORD attributes = GetFileAttributesW(path.c_str());
  if (attributes == INVALID_FILE_ATTRIBUTES) {
    const DWORD error = GetLastError();
    if (std::error_code ignored; !fs::is_directory(folder_of(path), ignored))
      fail(ErrorCode::file, "there is no folder {}", to_utf8(folder_of(path)));
    if (error != ERROR_FILE_NOT_FOUND) win32::fail_with(error);
    return;
  }
  if (attributes & FILE_ATTRIBUTE_DIRECTORY) fail(ErrorCode::file, "it is a folder");
  if (attributes & FILE_ATTRIBUTE_READONLY ||
      (!win32::open_existing(path, FILE_WRITE_DATA) && GetLastError() == ERROR_ACCESS_DENIED))
    fail(ErrorCode::file, "it is read-only");
}

void rename_over(const fs::path& draft, const fs::path& target) {
  // Virus scanners and picture viewers hold a file for a moment after each change.
  constexpr DWORD pause_ms = 20;
  constexpr int tries_while_held = 150, other_tries = 3;
  for (int held = 0, others = 0;; Sleep(pause_ms)) {
    if (rename_as_posix_does(draft, target) ||
        MoveFileExW(draft.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
      return;
    const DWORD error = GetLastError();
    if (is_held(target) || is_held(draft)) {
      if (++held == tries_while_held) fail(ErrorCode::file, "another program has it open");
    } else if (++others == other_tries) {
      win32::fail_with(error);
    }
  }
}

void keep_new_files_as_private_as(const fs::path&) {}

void share_like_its_folder(const fs::path&) {}

}  // namespace rushlight
