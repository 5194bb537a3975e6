#include "os/console.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>

namespace rushlight {
namespace {

std::atomic<bool> interrupted = false;

void handle_interrupts(void (*handler)(int)) {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, handler);
  // nohup has asked for it to be ignored.
  if (std::signal(SIGHUP, handler) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
}

void note_interrupt(int) {
  interrupted = true;
  handle_interrupts(SIG_DFL);
}

}  // namespace

std::vector<std::string> start_console(int count, char** words) {
  return {words + 1, words + count};
}

bool stderr_is_a_terminal() {
  return isatty(STDERR_FILENO) != 0;
}

InterruptCatcher::InterruptCatcher() {
  handle_interrupts(note_interrupt);
}

InterruptCatcher::~InterruptCatcher() {
  handle_interrupts(SIG_DFL);
}

bool InterruptCatcher::caught() {
  return interrupted;
}

}  // namespace rushlight
