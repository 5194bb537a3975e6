#include "realtime/shadows/light_census.hpp"

namespace rushlight::realtime {
namespace {

LightCensus::Group group_of(const LightRecord* record, const Environment& environment) {
  using enum LightCensus::Group;
  if (!record || record->world.strength == vec3(0)) return dark;
  if (record->world.kind != LightKind::directional) return record->world.cast_shadows ? casting_lamps : other_lamps;
  if (environment.through_air(record->world).strength == vec3(0)) return dark;
  return record->world.cast_shadows ? casting_suns : other_suns;
}

}  // namespace

void LightCensus::update(const SceneData& scene, const Environment& environment) {
  lists_[static_cast<int>(Group::dark)].count += scene.lights.capacity() - groups_.size();
  groups_.resize(scene.lights.capacity(), Group::dark);
  const auto count_in = [&](std::uint32_t slot, const LightRecord* record) {
    const Group group = group_of(record, environment);
    if (group == groups_[slot]) return;
    List& left = lists_[static_cast<int>(std::exchange(groups_[slot], group))];
    List& joined = lists_[static_cast<int>(group)];
    --left.count;
    ++joined.count;
    left.is_stale = joined.is_stale = true;
  };
  scene.lights.for_each_major_change(cursor_, count_in);
  // The sky can put one out with no edit of its own.
  for (const std::uint32_t slot : scene.directional_lights) count_in(slot, scene.lights.at(slot));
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
