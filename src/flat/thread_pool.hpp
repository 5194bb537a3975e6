#pragma once

#include <memory>

namespace rushlight::flat {

/// The threads of a renderer. With a size of 1 it starts none.
class ThreadPool {
 public:
  /// 0 is every core.
  void resize(int threads);
  int size() const { return size_; }

  /// Calls `work(index, thread)` for each index below `count`. No two calls at a time share a thread. An exception from
  /// one is passed on once all have stopped.
  template <class Work>
  void for_each(int count, const Work& work) {
    run({count, &work,
         [](const void* erased, int index, int thread) { (*static_cast<const Work*>(erased))(index, thread); }});
  }

 private:
  // Not std::function, which may allocate.
  struct Job {
    int count;
    const void* work;
    void (*call)(const void* work, int index, int thread);
  };
  void run(const Job& job);

  class Workers;
  struct Dismiss {
    void operator()(Workers* workers) const;
  };
  std::unique_ptr<Workers, Dismiss> workers_;  ///< Null for one thread.
  int size_ = 1;
};

}  // namespace rushlight::flat
