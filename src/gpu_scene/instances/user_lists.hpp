#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace rushlight::gpu_scene {

/// For each asset, the instances that use it. An instance uses at most one, and changes it in constant time.
class UserLists {
 public:
  static constexpr std::uint32_t none = ~0u;

  void assign(std::uint32_t user, std::uint32_t asset) {
    if (user >= uses_.size()) uses_.resize(user + 1);
    const Use old = uses_[user];
    if (old.asset == asset) return;
    if (old.asset != none) {
      std::vector<std::uint32_t>& list = lists_[old.asset];
      list[old.place] = list.back();
      uses_[list.back()].place = old.place;
      list.pop_back();
    }
    uses_[user].asset = asset;
    if (asset == none) return;
    if (asset >= lists_.size()) lists_.resize(asset + 1);
    uses_[user].place = static_cast<std::uint32_t>(lists_[asset].size());
    lists_[asset].push_back(user);
  }

  std::span<const std::uint32_t> of(std::uint32_t asset) const {
    return asset < lists_.size() ? lists_[asset] : std::span<const std::uint32_t>();
  }

 private:
  struct Use {
    std::uint32_t asset = none;
    std::uint32_t place = 0;
  };

  std::vector<std::vector<std::uint32_t>> lists_;
  std::vector<Use> uses_;
};

}  // namespace rushlight::gpu_scene
