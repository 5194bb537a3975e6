#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "rushlight/export.hpp"

namespace rushlight {

enum class ErrorCode {
  invalid_argument,  ///< A value that the caller gave is out of range or not finite.
  invalid_id,        ///< An id is null, stale, or belongs to another scene.
  in_use,            ///< Something else in the scene still refers to what was to be removed.
  file,              ///< A file could not be read or written.
  format,            ///< A file's content is wrong or unsupported.
  limit,             ///< The input is past a documented limit.
  no_device,         ///< No Vulkan device fits the `device` setting.
  out_of_memory,     ///< The device ran out of memory.
  device,            ///< The device failed or was lost. Make a new renderer.
};

/// The one exception type of the library. Its message gives place, cause and cure.
class RUSHLIGHT_API Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  ErrorCode code() const { return code_; }

 private:
  ErrorCode code_;
};

using WarningHandler = std::function<void(std::string_view message)>;

/// Sends the process's warnings to `handler`, one call at a time, and returns the handler that it replaces.
/// An empty handler, the default, prints them to stderr.
RUSHLIGHT_API WarningHandler set_warning_handler(WarningHandler handler);

}  // namespace rushlight
