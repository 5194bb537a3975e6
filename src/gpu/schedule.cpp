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
    Access access = Access::write;
    std::vector<int> latest;  ///< Those that may run at once: one writer, or any number that read or that share.
    std::vector<int> before;  ///< The same, before them.
  };
  std::unordered_map<const Resource*, Users> users_of(resources.images.size() + resources.buffers.size());
  Dependencies found{std::vector<std::vector<int>>(passes.size()), std::vector<int>(passes.size())};
  for (int index = 0; index < std::ssize(passes); ++index) {
    const auto wait_for = [&](int earlier) {
      if (earlier == index) return;
      std::vector<int>& followers = found.followers[earlier];
      if (!followers.empty() && followers.back() == index) return;
      followers.push_back(index);
      ++found.waits[index];
    };
    passes[index].for_each_use([&](auto id, Access access) {
      Users& users = users_of[&resources[id]];
      if (access == Access::write || access != users.access) {
        users.before.swap(users.latest);
        users.latest.clear();
        users.access = access;
      }
      std::ranges::for_each(users.before, wait_for);
      users.latest.push_back(index);
    });
  }
  return found;
}

/// Holds back the passes that straggle or fill in, until all of them are ready or there is nothing else to do.
class Pacing {
 public:
  explicit Pacing(const std::deque<Pass>& passes)
      : passes_(passes),
        paced_to_come_(std::ranges::count_if(passes, [](const Pass& pass) { return pass.pace() != Pace::steady; })) {}

  bool holds_any() const { return !held_.empty(); }

  void adjust(std::vector<int>& step) {
    bool last_has_come = false;
    std::erase_if(step, [&](int index) {
      const Pace pace = passes_[index].pace();
      if (pace != Pace::steady) last_has_come = --paced_to_come_ == 0;
      if (pace != Pace::steady) held_.push_back(index);
      return pace != Pace::steady;
    });
    if (!step.empty() && !last_has_come) return;
    step.insert(step.end(), held_.begin(), held_.end());
    std::stable_partition(step.begin(), step.end(),
                          [&](int index) { return passes_[index].pace() == Pace::straggles; });
    held_.clear();
  }

 private:
  const std::deque<Pass>& passes_;
  std::ptrdiff_t paced_to_come_;
  std::vector<int> held_;
};

}  // namespace

std::vector<Step> schedule(const std::deque<Pass>& passes, const FrameResources& resources, Timing timing) {
  auto [followers, waits] = find_dependencies(passes, resources);
  std::priority_queue<int, std::vector<int>, std::greater<>> ready;
  std::vector<int> now;
  Pacing pacing(passes);
  for (int index = 0; index < std::ssize(passes); ++index) {
    if (waits[index] == 0) passes[index].is_transfer() ? now.push_back(index) : ready.push(index);
  }

  std::vector<Step> steps;
  while (!now.empty() || !ready.empty() || pacing.holds_any()) {
    if (now.empty() && !ready.empty()) {
      const std::string_view section = passes[ready.top()].section();
      for (; !ready.empty() && (timing == Timing::whole || passes[ready.top()].section() == section); ready.pop())
        now.push_back(ready.top());
    }
    if (timing == Timing::whole) pacing.adjust(now);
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
