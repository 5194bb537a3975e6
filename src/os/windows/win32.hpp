#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

// What the files of this folder share.
namespace rushlight::win32 {

/// None if the text is not valid in that code page.
std::optional<std::wstring> widen(std::string_view text, UINT code_page);
/// From UTF-8, or else from the system's older code page.
std::wstring widen(std::string_view text);
/// To UTF-8. Half a surrogate pair becomes U+FFFD.
std::string narrow(std::wstring_view text);

/// Empty if it is not set.
std::wstring environment_variable(const wchar_t* name);

/// The text from a function that fills a buffer and returns the length, or else the size that it needs.
template <class Fill>
std::wstring text_from(const Fill& fill) {
  std::wstring text(MAX_PATH, L'\0');
  DWORD length = 0;
  while ((length = fill(text.data(), static_cast<DWORD>(text.size()))) >= text.size()) text.resize(2 * length);
  text.resize(length);
  return text;
}

/// Throws Error with the system's words for it.
[[noreturn]] void fail_with(DWORD error = GetLastError());

struct Close {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, Close>;

struct Free {
  void operator()(void* memory) const { LocalFree(memory); }
};
using LocalMemory = std::unique_ptr<void, Free>;

/// Null for either of the ways in which Windows says that there is none.
inline Handle own(HANDLE handle) {
  return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

/// Others may read, write, rename and remove what we have open, as on other systems.
constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

/// A file or a folder that is there; null otherwise. With no `access`, it can only be asked about.
Handle open_existing(const std::filesystem::path& path, DWORD access = 0, DWORD flags = 0);

/// The volume and the file's number on it; empty if it has none.
std::string file_number(HANDLE file);

}  // namespace rushlight::win32
