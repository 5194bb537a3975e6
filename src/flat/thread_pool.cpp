#include "flat/thread_pool.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "os/process_id.hpp"

namespace rushlight::flat {

/// The threads besides the caller's, which is thread 0. It never waits for one that has not woken yet.
class ThreadPool::Workers {
 public:
  explicit Workers(int count) {
    threads_.reserve(count);
    try {
      for (int thread = 1; thread <= count; ++thread) threads_.emplace_back([this, thread] { serve(thread); });
    } catch (const std::system_error&) {
      // The system gives no more, so those that started do all the work.
    }
  }

  ~Workers() {
    std::unique_lock lock(mutex_);
    stopping_ = true;
    lock.unlock();
    posted_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  /// A forked process has this object, but not its threads.
  bool are_here() const { return process_ == process_id(); }

  void run(const Job& job) {
    std::unique_lock lock(mutex_);
    job_ = &job;
    ++jobs_posted_;
    next_index_ = 0;
    lock.unlock();
    posted_.notify_all();
    take_part(job, 0);
    lock.lock();
    job_ = nullptr;
    finished_.wait(lock, [&] { return busy_ == 0; });
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  void serve(int thread) {
    std::unique_lock lock(mutex_);
    for (std::uint64_t jobs_seen = 0;;) {
      posted_.wait(lock, [&] { return stopping_ || (job_ && jobs_posted_ != jobs_seen); });
      if (stopping_) return;
      jobs_seen = jobs_posted_;
      const Job& job = *job_;
      ++busy_;
      lock.unlock();
      take_part(job, thread);
      lock.lock();
      if (--busy_ == 0) finished_.notify_one();
    }
  }

  void take_part(const Job& job, int thread) {
    try {
      for (int index = next_index_++; index < job.count; index = next_index_++) job.call(job.work, index, thread);
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      failure_ = std::current_exception();
      next_index_ = job.count;
    }
  }

  std::mutex mutex_;
  std::condition_variable posted_, finished_;
  const Job* job_ = nullptr;  ///< Null once no more threads may join it.
  std::uint64_t jobs_posted_ = 0;
  std::atomic<int> next_index_ = 0;
  int busy_ = 0;
  bool stopping_ = false;
  std::exception_ptr failure_;
  long process_ = process_id();
  std::vector<std::thread> threads_;
};

void ThreadPool::Dismiss::operator()(Workers* workers) const {
  if (workers->are_here()) delete workers;
}

void ThreadPool::resize(int threads) {
  if (threads != 1) {
    static const int cores = std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
    threads = threads == 0 ? cores : std::min(threads, cores);
  }
  if (threads == size_ && (!workers_ || workers_->are_here())) return;
  workers_.reset(threads > 1 ? new Workers(threads - 1) : nullptr);
  size_ = threads;
}

void ThreadPool::run(const Job& job) {
  if (workers_ && job.count > 1) return workers_->run(job);
  for (int index = 0; index < job.count; ++index) job.call(job.work, index, 0);
}

}  // namespace rushlight::flat
