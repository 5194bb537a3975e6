#pragma once

#include <memory>

namespace rushlight::flat {

/// The threads of a renderer.
class Crew {
 public:
  Crew();
  ~Crew();

  /// 0 is every core.
  void resize(int threads);
  int size() const { return size_; }

  /// Calls `work(index, member)` for each index below `count`. No two calls at a time share a member.
  template <class Work>
  void for_each(int count, const Work& work) {
    run(count, &work,
        [](const void* erased, int index, int member) { (*static_cast<const Work*>(erased))(index, member); });
  }

 private:
  // Not std::function, which may allocate.
  void run(int count, const void* work, void (*call)(const void* work, int index, int member));

  struct Arena;
  std::unique_ptr<Arena> arena_;  ///< Null for one thread.
  int size_ = 1;
};

}  // namespace rushlight::flat
