#pragma once

#include <fmt/core.h>

#include "rushlight/error.hpp"

namespace rushlight {

[[noreturn]] void throw_error(ErrorCode code, fmt::string_view format, fmt::format_args arguments);
void send_warning(std::string_view message);

template <class... Arguments>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw_error(code, format, fmt::make_format_args(arguments...));
}

template <class... Arguments>
void warn(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  send_warning(fmt::vformat(format, fmt::make_format_args(arguments...)));
}

/// Runs `work`, and puts "place: " before the message of any Error from it.
template <class Work>
decltype(auto) at_place(std::string_view place, Work&& work) {
  try {
    return work();
  } catch (const Error& error) {
    fail(error.code(), "{}: {}", place, error.what());
  }
}

}  // namespace rushlight
