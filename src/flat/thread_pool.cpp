#include "flat/thread_pool.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace rushlight::flat {

struct ThreadPool::Arena : tbb::task_arena {
  using task_arena::task_arena;
};

ThreadPool::ThreadPool() = default;
ThreadPool::~ThreadPool() = default;

void ThreadPool::resize(int threads) {
  if (threads != 1) {
    const auto most = static_cast<int>(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
    threads = threads == 0 ? most : std::min(threads, most);
  }
  if (threads == size_) return;
  arena_ = threads > 1 ? std::make_unique<Arena>(threads) : nullptr;
  size_ = threads;
}

void ThreadPool::run(int count, const void* work, void (*call)(const void*, int, int)) {
  if (!arena_) {
    for (int index = 0; index < count; ++index) call(work, index, 0);
    return;
  }
  const auto one = [&](int index) { call(work, index, tbb::this_task_arena::current_thread_index()); };
  arena_->execute([&] { tbb::parallel_for(0, count, one, tbb::simple_partitioner()); });
}

}  // namespace rushlight::flat
