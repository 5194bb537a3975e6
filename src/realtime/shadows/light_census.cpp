#include "realtime/shadows/light_census.hpp"

namespace rushlight::realtime {
namespace {

LightCensus::Group group_of(const LightRecord* record) {
  using enum LightCensus::Group;
  if (!record || record->world.strength == vec3(0)) return dark;
  if (record->world.kind == LightKind::directional) return record->world.cast_shadows ? casting_suns : other_suns;
  return record->world.cast_shadows ? casting_lamps : other_lamps;
}

}  // namespace

void LightCensus::update(const SceneData& scene) {
  lists_[static_cast<int>(Group::dark)].count += scene.lights.capacity() - groups_.size();
  groups_.resize(scene.lights.capacity(), Group::dark);
  scene.lights.for_each_major_change(cursor_, [&](std::uint32_t slot, const LightRecord* record) {
    const Group group = group_of(record);
    if (group == groups_[slot]) return;
    List& left = lists_[static_cast<int>(std::exchange(groups_[slot], group))];
    List& joined = lists_[static_cast<int>(group)];
    --left.count;
    ++joined.count;
    left.is_stale = joined.is_stale = true;
  });
}

const std::vector<std::uint32_t>& LightCensus::members(Group group) {
  List& list = lists_[static_cast<int>(group)];
  if (!std::exchange(list.is_stale, false)) return list.slots;
  list.slots.clear();
  for (std::uint32_t slot = 0; list.slots.size() < list.count; ++slot) {
    if (groups_[slot] == group) list.slots.push_back(slot);
  }
  return list.slots;
}

}  // namespace rushlight::realtime
