#pragma once

#include <cstdlib>

namespace rushlight {

/// The program of this build, unless RUSHLIGHT_PROGRAM names one that starts another platform's.
inline const char* program() {
  const char* other = std::getenv("RUSHLIGHT_PROGRAM");
  return other ? other : PROGRAM;
}

}  // namespace rushlight
