#pragma once

#include "scene/scene_data.hpp"
#include "view/environment.hpp"

namespace rushlight::realtime {

/// The slots of the lights that shine, in order, by whether they cast shadows. Lights that only move cost it nothing.
class LightCensus {
 public:
  enum class Group : std::uint8_t { dark, casting_lamps, other_lamps, casting_suns, other_suns };

  void update(const SceneData& scene, const Environment& environment);
  const std::vector<std::uint32_t>& members(Group group);
  std::size_t count(Group group) const { return lists_[static_cast<int>(group)].count; }
  bool has(Group group, std::uint32_t slot) const { return groups_[slot] == group; }

 private:
  struct List {
    std::size_t count = 0;
    std::vector<std::uint32_t> slots;  ///< Made again when it is next asked for, if it is stale.
    bool is_stale = false;
  };

  ChangeCursor cursor_;
  std::vector<Group> groups_;  ///< By slot.
  std::array<List, 5> lists_;
};

}  // namespace rushlight::realtime
