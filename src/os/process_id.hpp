#pragma once

#ifndef _WIN32
#include <unistd.h>
#endif

namespace rushlight {

/// It changes when the process forks, which on Windows it cannot.
inline long process_id() {
#ifdef _WIN32
  return 0;
#else
  return getpid();
#endif
}

}  // namespace rushlight
