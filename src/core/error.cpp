#include "core/error.hpp"

#include <cstdio>
#include <mutex>
#include <utility>

namespace rushlight {
namespace {

std::recursive_mutex warning_mutex;
WarningHandler warning_handler;

/// Messages quote files. This leaves nothing in one that a terminal would obey, or that would end a C string.
std::string printable(std::string_view message) {
  std::string text;
  for (const unsigned char letter : message) {
    if ((letter < ' ' && letter != '\n') || letter == 127) {
      text += fmt::format("\\x{:02x}", letter);
    } else {
      text += static_cast<char>(letter);
    }
  }
  return text;
}

}  // namespace

void throw_error(ErrorCode code, fmt::string_view format, fmt::format_args arguments) {
  throw Error(code, printable(fmt::vformat(format, arguments)));
}

WarningHandler set_warning_handler(WarningHandler handler) {
  const std::scoped_lock lock(warning_mutex);
  return std::exchange(warning_handler, std::move(handler));
}

void send_warning(std::string_view message) {
  const std::scoped_lock lock(warning_mutex);
  if (warning_handler) {
    warning_handler(printable(message));
  } else {
    fmt::print(stderr, "rushlight: warning: {}\n", printable(message));
  }
}

}  // namespace rushlight
