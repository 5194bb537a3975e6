#include "os/console.hpp"

#include <fcntl.h>
#include <io.h>

#include <atomic>
#include <cstdio>

#include "os/windows/win32.hpp"
// It needs windows.h first.
#include <shellapi.h>

namespace rushlight {
namespace {

/// The console belongs to the shell, which expects it back as it was.
class ConsoleSettings {
 public:
  ConsoleSettings() {
    SetConsoleOutputCP(CP_UTF8);
    if (GetConsoleMode(errors_, &mode_)) SetConsoleMode(errors_, mode_ | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
  ConsoleSettings(const ConsoleSettings&) = delete;
  ~ConsoleSettings() {
    std::fflush(nullptr);
    SetConsoleMode(errors_, mode_);
    SetConsoleOutputCP(code_page_);
  }

 private:
  HANDLE errors_ = GetStdHandle(STD_ERROR_HANDLE);
  UINT code_page_ = GetConsoleOutputCP();
  DWORD mode_ = 0;
};

std::atomic<bool> interrupted = false;

/// It runs on a thread of its own.
BOOL WINAPI note_interrupt(DWORD event) {
  if (interrupted.exchange(true)) return FALSE;
  // When the window is closed, returning would end the process. Windows allows a few seconds in which to save.
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
  return TRUE;
}

}  // namespace

// The arguments of main() have lost every letter that the system's code page lacks.
std::vector<std::string> start_console(int, char**) {
  static const ConsoleSettings settings;
  for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  // The C runtime buffers it when it goes to a file or a pipe, which would hold messages back until the end.
  std::setvbuf(stderr, nullptr, _IONBF, 0);
  int count = 0;
  wchar_t** const wide = CommandLineToArgvW(GetCommandLineW(), &count);
  const win32::LocalMemory memory(static_cast<void*>(wide));
  std::vector<std::string> words;
  for (int word = 1; word < count; ++word) words.push_back(win32::narrow(wide[word]));
  return words;
}

bool stderr_is_a_terminal() {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) && mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING;
}

InterruptCatcher::InterruptCatcher() {
  SetConsoleCtrlHandler(note_interrupt, TRUE);
}

InterruptCatcher::~InterruptCatcher() {
  // Removing it would wait for a call that sleeps. After an interrupt it passes each one on anyway.
  if (!interrupted) SetConsoleCtrlHandler(note_interrupt, FALSE);
}

bool InterruptCatcher::caught() {
  return interrupted;
}

}  // namespace rushlight
