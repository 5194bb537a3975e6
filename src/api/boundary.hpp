#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>

#include "core/error.hpp"
#include "core/files.hpp"
#include "rushlight/c/base.h"
#include "rushlight/image.hpp"

// What every function of the C API does at its edge: errors, handles and arguments.
namespace rushlight::c {

/// Thrown through a renderer to stop it.
struct Cancelled {};

/// Call it in a `catch`. It keeps the message for rush_last_error().
rush_result result_of_exception() noexcept;

template <class Work>
rush_result guard(Work&& work) noexcept {
  try {
    work();
    return RUSH_OK;
  } catch (...) {
    return result_of_exception();
  }
}

template <class T>
T* required(const char* name, T* pointer) {
  if (!pointer) fail(ErrorCode::invalid_argument, "{}: must not be NULL", name);
  return pointer;
}

inline std::filesystem::path to_path(const char* text) {
  return path_from_utf8(required("path", text));
}

/// Copies the pixels.
Image to_image(const char* name, const rush_image& image);
/// Points at the pixels.
rush_image view_of(const Image& image);

/// Never 0, and never the same twice.
std::uint64_t next_handle();

/// The things that handles name. A call shares what it works on, so another thread may destroy the handle meanwhile.
template <class Handle, class Thing>
class Registry {
 public:
  explicit Registry(const char* noun) : noun_(noun) {}

  Handle add(std::shared_ptr<Thing> thing) {
    const std::scoped_lock lock(mutex_);
    return {things_.emplace(next_handle(), std::move(thing)).first->first};
  }

  std::shared_ptr<Thing> operator[](Handle handle) {
    const std::scoped_lock lock(mutex_);
    if (const auto found = things_.find(handle.id); found != things_.end()) return found->second;
    if (handle.id == 0) fail(ErrorCode::invalid_id, "the {} handle is null", noun_);
    fail(ErrorCode::invalid_id, "the {0} handle was destroyed, or never named a {0}", noun_);
  }

  void remove(Handle handle) {
    const std::shared_ptr<Thing> destroyed_outside_the_lock = (*this)[handle];
    const std::scoped_lock lock(mutex_);
    things_.erase(handle.id);
  }

 private:
  const char* noun_;
  std::mutex mutex_;
  std::unordered_map<std::uint64_t, std::shared_ptr<Thing>> things_;
};

/// For Thing with a std::shared_mutex named `mutex`: runs `work` on it under a Lock.
template <template <class> class Lock, class Handle, class Thing, class Work>
rush_result with_locked(Registry<Handle, Thing>& registry, Handle handle, Work&& work) noexcept {
  return guard([&] {
    const std::shared_ptr<Thing> thing = registry[handle];
    const Lock<decltype(thing->mutex)> lock(thing->mutex);
    work(*thing);
  });
}

}  // namespace rushlight::c
