#include "gpu_scene/lights/light_tree_lamps.hpp"

#include <bit>

#include "gpu_scene/lights/records.h"
#include "optics/color.h"
#include "view/light_source.hpp"

namespace rushlight::gpu_scene {
namespace {

// Of the lamps that only move, about so many are looked at in a frame, in turn. A log that is longer than the second
// number is not read for them at all. A patrol of all slots finds the strays that either passes over.
constexpr std::uint64_t moved_lamps_in_a_frame = 256, most_lamp_changes_read = 16000;
constexpr std::size_t lamps_in_a_patrol = 256;

EmitterBounds bounds_of_lamp(const WorldLight& light, dvec3 place) {
  const LightSource source = to_light_source(light);
  double power = luminance(light.strength), lean = 0;
  if (light.kind == LightKind::spot) {
    power *= (1 - source.cos_outer) / 2;
    lean = (1 + source.cos_outer) / 2;
  } else if (light.kind == LightKind::sphere) {
    power *= facing_area(source);
  } else if (light.kind == LightKind::rectangle) {
    power *= facing_area(source) / 4;
    lean = 2.0 / 3;
  }
  const double radius = has_area(source.kind) ? bounding_radius(source) : 0;
  const dvec3 towards = dvec3(light.direction) * lean;
  return EmitterBounds::of({place - radius, place + radius}, {towards, towards},
                           light.range < BOUNDLESS ? light.range : 0, power);
}

LightTreeShape::Part part_for_lamp(const WorldLight& light, bool travels) {
  if (light.on_camera) return LightTreeShape::on_camera;
  if (light.range < BOUNDLESS) return travels ? LightTreeShape::bounded_travelling : LightTreeShape::bounded;
  return travels ? LightTreeShape::boundless_travelling : LightTreeShape::boundless;
}

}  // namespace

void TreeLamps::look_at(const SceneData& scene, std::uint32_t slot, LightTreeShape& shape) {
  Tracked& lamp = lamps_[slot];
  const auto drop_leaf = [&] {
    if (lamp.item == ABSENT) return;
    shape.remove(std::exchange(lamp.item, ABSENT));
    --count_;
  };
  const LightRecord* record = scene.lights.at(slot);
  if (!record || record->world.kind == LightKind::directional) return drop_leaf();

  const WorldLight& light = record->world;
  const dvec3 place = light.on_camera ? light.position : light.position - shape.origin(light.position);
  const std::uint32_t generation = scene.lights.id_at(slot).generation;
  bool travels = false;
  if (lamp.item != ABSENT && lamp.generation == generation) {
    const LightTreeShape::Part part = shape.part_of(lamp.item);
    travels = part == part_for_lamp(light, false) || part == part_for_lamp(light, true);
    if (travels && !shape.should_move(lamp.item, place)) return;
  }
  drop_leaf();
  lamp = {shape.add(part_for_lamp(light, travels), {bounds_of_lamp(light, place), {slot, LAMP_LEAF}}), generation};
  ++count_;
}

void TreeLamps::update(const SceneData& scene, LightTreeShape& shape) {
  const std::uint64_t changes = lamps_.empty() ? 0 : scene.lights.now().position - cursor_.position;
  lamps_.resize(scene.lights.capacity());
  const auto visit = [&](std::uint32_t slot, const LightRecord*) { look_at(scene, slot, shape); };
  if (changes > moved_lamps_in_a_frame) unpatrolled_ = lamps_.size();
  if (changes > most_lamp_changes_read) {
    scene.lights.for_each_major_change(cursor_, visit);
  } else {
    const auto turns = static_cast<std::uint32_t>(std::bit_ceil(changes / (moved_lamps_in_a_frame + 1) + 1));
    ++turn_;
    scene.lights.for_each_change(cursor_, visit, [&](std::uint32_t slot, const LightRecord&) {
      if (((slot + turn_) & (turns - 1)) == 0) look_at(scene, slot, shape);
    });
  }
  for (std::size_t step = 0; step < lamps_in_a_patrol && unpatrolled_ > 0; ++step, --unpatrolled_) {
    if (++next_patrolled_ >= lamps_.size()) next_patrolled_ = 0;
    look_at(scene, next_patrolled_, shape);
  }
}

}  // namespace rushlight::gpu_scene
