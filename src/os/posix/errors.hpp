#pragma once

#include <cerrno>
#include <system_error>

#include "core/error.hpp"

namespace rushlight {

/// Throws Error with the system's words for `errno`.
[[noreturn]] inline void fail_with_errno() {
  fail(ErrorCode::file, "{}", std::generic_category().message(errno));
}

}  // namespace rushlight
