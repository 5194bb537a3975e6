#include "flat/thread_pool.hpp"

#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

#include <algorithm>
#include <atomic>
#include <optional>
#include <stdexcept>
#include <thread>
#include <vector>

#include <gtest/gtest.h>

namespace rushlight::flat {
namespace {

/// Whether each index came once, and no two calls at a time had the same thread.
bool shares_out(ThreadPool& pool, int count) {
  std::vector<std::atomic<int>> calls(count), inside(pool.size());
  std::atomic<bool> shared = false;
  pool.for_each(count, [&](int index, int thread) {
    if (++inside.at(thread) != 1) shared = true;
    ++calls.at(index);
    --inside[thread];
  });
  return !shared && std::count(calls.begin(), calls.end(), 1) == count;
}

TEST(ThreadPool, CallsEachIndexOnce) {
  ThreadPool pool;
  for (const int threads : {0, 1, 2, 5}) {
    pool.resize(threads);
    for (int count = 0; count < 300; ++count) ASSERT_TRUE(shares_out(pool, count)) << threads << " threads";
  }
}

TEST(ThreadPool, OneThreadIsTheCallers) {
  ThreadPool pool;
  pool.resize(1);
  pool.for_each(9, [caller = std::this_thread::get_id()](int, int) { EXPECT_EQ(std::this_thread::get_id(), caller); });
}

TEST(ThreadPool, PassesOnAnExceptionFromAnotherThread) {
  ThreadPool pool;
  pool.resize(2);
  if (pool.size() < 2) GTEST_SKIP() << "there is one core";
  std::atomic<bool> thrown = false;
  const auto work = [&](int, int thread) {
    if (thread != 0 && !thrown.exchange(true)) throw std::range_error("from a worker");
    while (!thrown) std::this_thread::yield();
  };
  EXPECT_THROW(pool.for_each(2, work), std::range_error);
  EXPECT_TRUE(shares_out(pool, 100));
}

#ifndef _WIN32
// As Python's multiprocessing does.
TEST(ThreadPool, WorksAndEndsInAForkedProcess) {
  std::optional<ThreadPool> pool(std::in_place);
  pool->resize(2);
  ASSERT_TRUE(shares_out(*pool, 100));
  const pid_t child = fork();
  if (child == 0) {
    alarm(20);
    pool->resize(2);
    const bool right = shares_out(*pool, 100);
    pool.reset();
    _exit(right ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}
#endif

}  // namespace
}  // namespace rushlight::flat
