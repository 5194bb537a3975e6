#include "gpu/schedule.hpp"

#include <algorithm>
#include <functional>
#include <string_view>
#include <unordered_map>

namespace rushlight::gpu {
namespace {

struct Dependencies {
  std::vector<std::vector<int>> followers;
  std::vector<int> waits;  ///< How many passes each follows.
};

Dependencies find_dependencies(const std::deque<Pass>& passes, const FrameResources& resources) {
  struct Users {
    Access access = Access::write;
    std::vector<int> latest;  ///< Those that may run at once: one writer, or any number that read or that share.
    std::vector<int> before;  ///< The same, before them.
  };
  // A view's history may come back under another id, in a later round.
  std::unordered_map<const Resource*, Users> users_of_lasting;
  std::vector<Users> users_of_transient(resources.count());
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
      const std::size_t number = resources.number_of(id);
      const Resource* lasting = resources.lasting(number);
      Users& users = lasting ? users_of_lasting[lasting] : users_of_transient[number];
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

/// Says which passes may run ahead of their turn, by the memory that they would start to use.
class Turns {
 public:
  Turns(const std::deque<Pass>& passes, const FrameResources& resources, std::size_t early_bytes)
      : passes_(passes),
        resources_(resources),
        early_bytes_(early_bytes),
        transients_(resources.count()),
        claims_(passes.size()),
        is_done_(passes.size()),
        strands_(passes.empty() ? 0 : passes.back().strand() + 1) {
    for (int index = 0; index < std::ssize(passes); ++index) {
      Strand& strand = strands_[passes[index].strand()];
      if (strand.end == 0) strand.turn = index;
      strand.end = index + 1;
      before_handover_ += !passes[index].is_of_handover();
      passes[index].for_each_use([&](auto id, Access) {
        const std::size_t number = resources.number_of(id);
        if (transients_[number].uses_left++ > 0 || resources.lasting(number)) return;
        transients_[number].first_pass = index;
        claims_[index] += resources.bytes(number);
      });
    }
  }

  /// For a pass that waits for no other. Having said yes, it counts on that pass being run.
  bool admit(int index) {
    if (passes_[index].is_of_handover() && before_handover_ > 0) return false;
    Strand& strand = strands_[passes_[index].strand()];
    if (index == strand.turn) return true;
    if (strand.early_bytes + claims_[index] > early_bytes_) return false;
    strand.early_bytes += claims_[index];
    for_each_claim(index, [](Transient& transient, std::size_t) { transient.is_early = true; });
    return true;
  }

  void finish(int index) {
    is_done_[index] = true;
    before_handover_ -= !passes_[index].is_of_handover();
    passes_[index].for_each_use([&](auto id, Access) {
      const std::size_t number = resources_.number_of(id);
      if (--transients_[number].uses_left == 0) stop_counting(transients_[number], number);
    });
    Strand& strand = strands_[passes_[index].strand()];
    for (; strand.turn < strand.end && is_done_[strand.turn]; ++strand.turn)
      for_each_claim(strand.turn, std::bind_front(&Turns::stop_counting, this));
  }

 private:
  struct Transient {
    int first_pass = -1;
    int uses_left = 0;
    bool is_early = false;
  };
  struct Strand {
    int turn = 0, end = 0;  ///< Its first pass that has not run, and the pass after its last.
    std::size_t early_bytes = 0;
  };

  template <class Visit>
  void for_each_claim(int index, const Visit& visit) {
    passes_[index].for_each_use([&](auto id, Access) {
      const std::size_t number = resources_.number_of(id);
      if (transients_[number].first_pass == index) visit(transients_[number], number);
    });
  }

  void stop_counting(Transient& transient, std::size_t number) {
    if (std::exchange(transient.is_early, false))
      strands_[passes_[transient.first_pass].strand()].early_bytes -= resources_.bytes(number);
  }

  const std::deque<Pass>& passes_;
  const FrameResources& resources_;
  std::size_t early_bytes_;
  std::vector<Transient> transients_;
  std::vector<std::size_t> claims_;  ///< The bytes of the transient resources that each pass is the first to use.
  std::vector<bool> is_done_;
  std::vector<Strand> strands_;
  int before_handover_ = 0;
};

}  // namespace

std::vector<Step> schedule(const std::deque<Pass>& passes, const FrameResources& resources, Timing timing,
                           std::size_t early_bytes) {
  auto [followers, waits] = find_dependencies(passes, resources);
  std::vector<int> ready, now;
  Pacing pacing(passes);
  Turns turns(passes, resources, early_bytes);
  const auto take_ready = [&](const auto& is_wanted) {
    std::erase_if(ready, [&](int index) {
      if (!is_wanted(index) || !turns.admit(index)) return false;
      now.push_back(index);
      return true;
    });
  };
  for (int index = 0; index < std::ssize(passes); ++index) {
    if (waits[index] == 0) ready.push_back(index);
  }
  take_ready([&](int index) { return passes[index].is_transfer(); });

  std::vector<Step> steps;
  while (!now.empty() || !ready.empty() || pacing.holds_any()) {
    if (now.empty() && !ready.empty()) {
      std::ranges::sort(ready);
      const std::string_view section = passes[ready.front()].section();
      bool goes_on = true;
      take_ready([&](int index) { return goes_on &= timing == Timing::whole || passes[index].section() == section; });
    }
    if (timing == Timing::whole) pacing.adjust(now);
    Step& step = steps.emplace_back();
    for (const int index : now) {
      step.push_back(&passes[index]);
      turns.finish(index);
      for (const int follower : followers[index]) {
        if (--waits[follower] == 0) ready.push_back(follower);
      }
    }
    now.clear();
    // A driver drains the GPU to switch between copying and computing.
    std::stable_partition(step.begin(), step.end(), std::mem_fn(&Pass::is_transfer));
  }
  return steps;
}

}  // namespace rushlight::gpu
