#pragma once

#include <memory>

namespace rushlight::flat {

/// The threads of a renderer.
class ThreadPool {
 public:
  ThreadPool();
  ~ThreadPool();

  /// 0 is every core.
  void resize(int threads);
  int size() const { return size_; }

  /// Calls `work(index, thread)` for each index below `count`. No two calls at a time share a thread.
  template <class Work>
  void for_each(int count, const Work& work) {
    run(count, &work,
        [](const void* erased, int index, int thread) { (*static_cast<const Work*>(erased))(index, thread); });
  }

 private:
  // Not std::function, which may allocate.
  void run(int count, const void* work, void (*call)(const void* work, int index, int thread));

  struct Arena;
  std::unique_ptr<Arena> arena_;  ///< Null for one thread.
  int size_ = 1;
};

}  // namespace rushlight::flat
