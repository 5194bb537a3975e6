#include "os/process.hpp"

#include <io.h>

#include <algorithm>
#include <span>

#include "core/error.hpp"
#include "os/windows/win32.hpp"

namespace rushlight {
namespace {

/// Beside our own program, or on the PATH. Left to itself, Windows would also look in the current folder, which may
/// hold whatever came with a model.
std::wstring find_program(const std::string& name) {
  const std::filesystem::path own =
      win32::text_from([](wchar_t* text, DWORD size) { return GetModuleFileNameW(nullptr, text, size); });
  std::wstring folders = own.parent_path().native() + L";" + win32::environment_variable(L"PATH");
  std::erase(folders, L'"');
  const std::wstring file = win32::widen(name + ".exe");
  std::wstring found = win32::text_from([&](wchar_t* text, DWORD size) {
    return SearchPathW(folders.c_str(), file.c_str(), nullptr, size, text, nullptr);
  });
  if (found.empty()) fail(ErrorCode::file, "there is no {}.exe on the PATH or beside this program", name);
  return found;
}

/// As the C runtime of the other program will split it: backslashes count double only before a quote.
std::wstring command_line_of(const std::vector<std::string>& words) {
  std::wstring line;
  for (const std::string& word : words) {
    line += line.empty() ? L"\"" : L" \"";
    std::size_t backslashes = 0;
    for (const wchar_t letter : win32::widen(word)) {
      if (letter == L'"') line.append(backslashes + 1, L'\\');
      backslashes = letter == L'\\' ? backslashes + 1 : 0;
      line += letter;
    }
    line.append(backslashes, L'\\') += L'"';
  }
  return line;
}

/// Null if there is no such handle.
win32::Handle inheritable(HANDLE handle) {
  HANDLE copy = nullptr;
  DuplicateHandle(GetCurrentProcess(), handle, GetCurrentProcess(), &copy, 0, TRUE, DUPLICATE_SAME_ACCESS);
  return win32::Handle(copy);
}

class Child {
 public:
  explicit Child(const std::vector<std::string>& words) {
    const std::wstring program = find_program(words[0]);
    HANDLE reading = nullptr, writing = nullptr;
    if (!CreatePipe(&reading, &writing, nullptr, 0)) win32::fail_with();
    input_.reset(writing);
    const win32::Handle input = inheritable(win32::Handle(reading).get()),
                        output = inheritable(win32::open_existing("NUL", GENERIC_WRITE).get()),
                        errors = inheritable(GetStdHandle(STD_ERROR_HANDLE));
    STARTUPINFOW start{.cb = sizeof start,
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdInput = input.get(),
                       .hStdOutput = output.get(),
                       .hStdError = errors.get()};
    PROCESS_INFORMATION started{};
    std::wstring line = command_line_of(words);
    if (!CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &start, &started))
      win32::fail_with();
    CloseHandle(started.hThread);
    process_.reset(started.hProcess);
  }
  Child(const Child&) = delete;
  ~Child() {
    if (input_) succeeds();
  }

  /// Returns false if it takes no more.
  bool feed(std::span<const std::byte> bytes) const {
    constexpr std::size_t most_at_once = 1 << 20;
    for (DWORD sent = 0; !bytes.empty(); bytes = bytes.subspan(sent)) {
      const auto count = static_cast<DWORD>(std::min(bytes.size(), most_at_once));
      if (!WriteFile(input_.get(), bytes.data(), count, &sent, nullptr)) return false;
    }
    return true;
  }

  /// Ends its input, and waits for it.
  bool succeeds() {
    input_.reset();
    WaitForSingleObject(process_.get(), INFINITE);
    DWORD status = 0;
    return GetExitCodeProcess(process_.get(), &status) && status == 0;
  }

 private:
  win32::Handle process_, input_;
};

}  // namespace

void run_program(std::vector<std::string> words, const std::function<std::vector<std::byte>()>& next_input) {
  Child child = at_place("cannot run " + words[0], [&] { return Child(words); });
  bool takes_all = true;
  for (std::vector<std::byte> input; takes_all && next_input && !(input = next_input()).empty();)
    takes_all = child.feed(input);
  if (!child.succeeds() || !takes_all) fail(ErrorCode::file, "{} failed", words[0]);
}

void* find_function(const char* library, const char* name) {
  const HMODULE loaded = LoadLibraryExW(win32::widen(library).c_str(), nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32);
  return loaded ? reinterpret_cast<void*>(GetProcAddress(loaded, name)) : nullptr;
}

void close_descriptor(int descriptor) {
  _close(descriptor);
}

}  // namespace rushlight
