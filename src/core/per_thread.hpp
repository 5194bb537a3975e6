#pragma once

#ifdef __MINGW32__
#include <cxxabi.h>

extern "C" void* __dso_handle;
#else
#include <forward_list>
#endif

namespace rushlight {

/// A new object that lasts as long as the calling thread: `thread_local auto& hits = new_for_thread<Hits>();`
/// A thread_local itself must have no destructor, as MinGW frees its memory before it calls that (GCC's bug 83562).
template <class T>
T& new_for_thread() {
#ifdef __MINGW32__
  T* const made = new T();
  abi::__cxa_thread_atexit([](void* object) { delete static_cast<T*>(object); }, made, &__dso_handle);
  return *made;
#else
  thread_local std::forward_list<T> made;
  return made.emplace_front();
#endif
}

}  // namespace rushlight
