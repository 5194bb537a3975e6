#include "gpu/schedule.hpp"

#include <algorithm>
#include <functional>
#include <queue>
#include <string_view>
#include <unordered_map>

namespace rushlight::gpu {
namespace {

struct Dependencies {
  std::vector<std::vector<int>> followers;
  std::vector<int> waits;  ///< How many passes each follows.
};

// By memory and not by id, since transient resources share it.
Dependencies find_dependencies(const std::deque<Pass>& passes, const FrameResources& resources) {
  struct Users {
    int writer = -1;
    std::vector<int> readers;
  };
  std::unordered_map<const Resource*, Users> users_of(resources.images.size() + resources.buffers.size());
  Dependencies found{std::vector<std::vector<int>>(passes.size()), std::vector<int>(passes.size())};
  for (int index = 0; index < std::ssize(passes); ++index) {
    const auto follow = [&](int earlier) {
      if (earlier < 0 || earlier == index) return;
      std::vector<int>& followers = found.followers[earlier];
      if (!followers.empty() && followers.back() == index) return;
      followers.push_back(index);
      ++found.waits[index];
    };
    passes[index].for_each_use([&](auto id, bool written) {
      Users& users = users_of[&resources[id]];
      follow(users.writer);
      if (!written) return users.readers.push_back(index);
      std::ranges::for_each(users.readers, follow);
      users.readers.clear();
      users.writer = index;
    });
  }
  return found;
}

/// Holds back the passes that fill in, until a step has one that straggles, or nothing else.
void fill_in(const std::deque<Pass>& passes, std::vector<int>& step, std::vector<int>& held) {
  const auto fills_in = [&](int index) { return passes[index].pace() == Pace::fills_in; };
  std::copy_if(step.begin(), step.end(), std::back_inserter(held), fills_in);
  std::erase_if(step, fills_in);
  if (!step.empty() && std::ranges::none_of(step, [&](int index) { return passes[index].pace() == Pace::straggles; }))
    return;
  step.insert(step.end(), held.begin(), held.end());
  held.clear();
}

}  // namespace

std::vector<Step> schedule(const std::deque<Pass>& passes, const FrameResources& resources, Timing timing) {
  auto [followers, waits] = find_dependencies(passes, resources);
  std::priority_queue<int, std::vector<int>, std::greater<>> ready;
  std::vector<int> now, held;
  for (int index = 0; index < std::ssize(passes); ++index) {
    if (waits[index] == 0) passes[index].is_transfer() ? now.push_back(index) : ready.push(index);
  }

  std::vector<Step> steps;
  while (!now.empty() || !ready.empty() || !held.empty()) {
    if (now.empty() && !ready.empty()) {
      const std::string_view section = passes[ready.top()].section();
      for (; !ready.empty() && (timing == Timing::whole || passes[ready.top()].section() == section); ready.pop())
        now.push_back(ready.top());
    }
    if (timing == Timing::whole) fill_in(passes, now, held);
    Step& step = steps.emplace_back();
    for (const int index : now) {
      step.push_back(&passes[index]);
      for (const int follower : followers[index]) {
        if (--waits[follower] == 0) ready.push(follower);
      }
    }
    now.clear();
    // A driver drains the GPU to switch between copying and computing.
    std::stable_partition(step.begin(), step.end(), std::mem_fn(&Pass::is_transfer));
  }
  return steps;
}

}  // namespace rushlight::gpu
