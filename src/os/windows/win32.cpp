#include "os/windows/win32.hpp"

#include <climits>

#include "core/error.hpp"

namespace rushlight::win32 {
namespace {

int length_as_int(std::size_t length) {
  constexpr std::size_t most_growth = 3;
  if (length > INT_MAX / most_growth) fail(ErrorCode::limit, "the text is too long to convert; save it as UTF-8");
  return static_cast<int>(length);
}

std::wstring convert(std::string_view text, UINT code_page, DWORD flags) {
  const int length = length_as_int(text.size());
  std::wstring wide(length, L'\0');
  wide.resize(MultiByteToWideChar(code_page, flags, text.data(), length, wide.data(), length));
  return wide;
}

}  // namespace

std::optional<std::wstring> widen(std::string_view text, UINT code_page) {
  std::wstring wide = convert(text, code_page, MB_ERR_INVALID_CHARS);
  return wide.empty() && !text.empty() ? std::nullopt : std::optional(std::move(wide));
}

std::wstring widen(std::string_view text) {
  std::optional<std::wstring> wide = widen(text, CP_UTF8);
  return wide ? std::move(*wide) : convert(text, CP_ACP, 0);
}

std::string narrow(std::wstring_view text) {
  const int length = length_as_int(text.size());
  std::string bytes(WideCharToMultiByte(CP_UTF8, 0, text.data(), length, nullptr, 0, nullptr, nullptr), '\0');
  WideCharToMultiByte(CP_UTF8, 0, text.data(), length, bytes.data(), static_cast<int>(bytes.size()), nullptr, nullptr);
  return bytes;
}

std::wstring environment_variable(const wchar_t* name) {
  return text_from([&](wchar_t* text, DWORD size) { return GetEnvironmentVariableW(name, text, size); });
}

void fail_with(DWORD error) {
  std::wstring words(1024, L'\0');
  words.resize(FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr, error, 0,
                              words.data(), static_cast<DWORD>(words.size()), nullptr));
  words.erase(words.find_last_not_of(L". \r\n") + 1);
  fail(ErrorCode::file, "{}", words.empty() ? fmt::format("Windows error {}", error) : narrow(words));
}

Handle open_existing(const std::filesystem::path& path, DWORD access, DWORD flags) {
  return own(CreateFileW(path.c_str(), access, share_all, nullptr, OPEN_EXISTING, flags | FILE_FLAG_BACKUP_SEMANTICS,
                         nullptr));
}

std::string file_number(HANDLE file) {
  BY_HANDLE_FILE_INFORMATION facts{};
  if (!GetFileInformationByHandle(file, &facts) || (facts.nFileIndexHigh | facts.nFileIndexLow) == 0) return "";
  return fmt::format("{}:{}:{}", facts.dwVolumeSerialNumber, facts.nFileIndexHigh, facts.nFileIndexLow);
}

}  // namespace rushlight::win32
