#include "core/error.hpp"

#include <cstdio>
#include <mutex>
#include <utility>

namespace rushlight {
namespace {

std::recursive_mutex warning_mutex;
WarningHandler warning_handler;

}  // namespace

void throw_error(ErrorCode code, fmt::string_view format, fmt::format_args arguments) {
  throw Error(code, fmt::vformat(format, arguments));
}

WarningHandler set_warning_handler(WarningHandler handler) {
  const std::scoped_lock lock(warning_mutex);
  return std::exchange(warning_handler, std::move(handler));
}

void send_warning(std::string_view message) {
  const std::scoped_lock lock(warning_mutex);
  if (warning_handler) {
    warning_handler(message);
  } else {
    fmt::print(stderr, "rushlight: warning: {}\n", message);
  }
}

}  // namespace rushlight
