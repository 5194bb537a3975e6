#include "realtime/shadows/lamp_shadows.hpp"

#include <algorithm>
#include <bit>

#include "gpu_scene/lights/records.h"
#include "optics/color.h"
#include "realtime/raster/raster_view.hpp"

namespace rushlight::realtime {
namespace {

constexpr float widest_single_face = radians(52);  // Wider spots get a cube, which spends its texels more evenly.
constexpr float nearest_plane = 1e-4f;
constexpr float holder_advantage = 1.5f;  // A lamp keeps its shadow until another matters this much more.
constexpr float fade_seconds = 0.3f;
constexpr float side_tolerance = 1.7f;       // A map keeps its side until it is wrong by this factor.
constexpr double atlas_fill = 0.6;           // The rest takes up rounding, and keeps faces that are out of view.
constexpr float spot_margin = 1.05f;         // Keeps the filter at a cone's rim within its map.
constexpr float hard_filter_margin = 0.15f;  // The slope of a texel of the smallest map, and a little more.
constexpr float texels_per_pixel = 1.4f;     // At half the range. Sides are rounded by up to that factor.
constexpr float shrink_step = 0.85f;  // While the maps overfill the atlas. It takes only some to their next size down.
constexpr std::size_t most_changes_in_search = 32;  // More would make a box that many lights reach.

float power_of(const WorldLight& light) {
  if (!light.cast_shadows || light.kind == LightKind::directional) return 0;
  const float area = light.kind == LightKind::sphere      ? pi * light.radius * light.radius
                     : light.kind == LightKind::rectangle ? light.size.x * light.size.y
                                                          : 1;
  return optics::luminance(light.strength) * area;
}

void shape_faces(ShadowedLamp& lamp, const WorldLight& light) {
  lamp.light = light;
  LampShadow& record = lamp.record;
  record = {.axis = light.direction, .near_plane = std::max(light.radius, nearest_plane), .radius = light.radius};
  if (light.kind == LightKind::rectangle) {
    // It shadows as a disc of its area does, from just in front, since it often lies in a wall.
    record.radius = std::sqrt(light.size.x * light.size.y / pi);
    record.near_plane = std::max(0.01f * record.radius, nearest_plane);
    record.shift = light.direction * (2 * record.near_plane);
  }
  if (light.kind == LightKind::spot && light.outer_angle <= widest_single_face) {
    record.slope = std::tan(light.outer_angle) * spot_margin + (light.radius > 0 ? WIDEST_LAMP_FILTER / 3 : 1e-4f);
  }
  for (std::uint32_t face = 0; face < (record.slope > 0 ? 1 : 6); ++face) {
    const mat3 cube(from_cube_face({1, 0, 0}, face), from_cube_face({0, 1, 0}, face), from_cube_face({0, 0, 1}, face));
    lamp.faces[face].reshape({.origin = light.position + dvec3(record.shift),
                              .axes = record.slope > 0 ? optics::basis_around(light.direction) : cube,
                              .half_width = record.slope > 0 ? record.slope : 1,
                              .near_plane = record.near_plane,
                              .reach = std::max(light.range - glm::length(record.shift), record.near_plane)});
  }
}

/// A bit for each.
std::uint32_t cube_faces_touched(dvec3 origin, const Aabb& box) {
  const dvec3 low = box.min - origin, high = box.max - origin;
  const dvec3 gap = glm::max(glm::max(low, -high), 0.0);
  std::uint32_t faces = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double aside = std::max(gap[(axis + 1) % 3], gap[(axis + 2) % 3]);
    faces |= ((high[axis] >= aside ? 1u : 0u) | (-low[axis] >= aside ? 2u : 0u)) << 2 * axis;
  }
  return faces;
}

/// Whether any of the lamp's light may pass through a face, or the filter's margin round it, into the view.
bool is_needed(const ShadowedLamp& lamp, std::uint32_t face, const RasterView& camera, vec3 position) {
  if (lamp.record.slope > 0 && face > 0) return false;
  const WorldLight& light = lamp.light;
  const FaceShape& shape = lamp.faces[face].shape();
  const mat3 axes = shape.axes;
  const float slope =
      static_cast<float>(shape.half_width) + (lamp.record.radius > 0 ? 1.5f * WIDEST_LAMP_FILTER : hard_filter_margin);
  const auto most_along = [&](vec3 direction) {
    const vec3 local = direction * axes;
    return local.z + slope * (std::abs(local.x) + std::abs(local.y));
  };
  const bool one_sided = light.kind == LightKind::spot || light.kind == LightKind::rectangle;
  if (one_sided && most_along(light.direction) < 0) return false;
  const float reach = std::min(light.range, BOUNDLESS);
  return std::ranges::all_of(std::span(camera.planes, 5), [&](vec4 plane) {
    return glm::dot(plane, vec4(position, 1)) + std::max(most_along(plane), 0.0f) * reach >= 0;
  });
}

}  // namespace

void LampShadows::plan(const Job& job, std::span<const CasterChange> changes, Tiles& tiles, int largest_side,
                       double room) {
  update_lights(job, tiles);
  if (!lamps.empty()) notice(job.scene, changes);
  const RasterView camera = make_raster_view(job.projection, 0);
  choose(job, camera, tiles);
  choose_sides(job, camera, largest_side, room);
}

void LampShadows::notice(const SceneData& scene, std::span<const CasterChange> changes) {
  while (!changes.empty()) {
    // The parts of one thing, before and after a step, come in a row. They share one search for lights.
    CasterChange all = changes.front();
    std::size_t count = 1;
    for (; count < std::min(changes.size(), most_changes_in_search) && overlap(all.bounds, changes[count].bounds);
         ++count) {
      all.bounds.grow(changes[count].bounds);
      all.flags |= changes[count].flags;
    }
    const auto tell = [&](std::uint32_t slot) {
      const Candidate& light = candidates_[slot];
      if (light.lamp == ABSENT) return;
      ShadowedLamp& lamp = lamps[light.lamp];
      const dvec3 origin = light.position + dvec3(lamp.record.shift);
      const bool is_cube = lamp.record.slope == 0;
      std::uint32_t faces = is_cube ? cube_faces_touched(origin, all.bounds) : lamp.faces[0].would_notice(all);
      for (; faces != 0; faces &= faces - 1) {
        Face& face = lamp.faces[std::countr_zero(faces)];
        for (const CasterChange& change : changes.first(count)) {
          if ((all.flags & all_casters & ~face.stale) == 0) break;
          if (within_reach(light.position, light.range, change.bounds)) face.notice(change);
        }
      }
    };
    scene.index.for_each_light(scene, all.bounds, tell);
    std::ranges::for_each(scene.camera_lights, tell);
    changes = changes.subspan(count);
  }
}

void LampShadows::update_lights(const Job& job, Tiles& tiles) {
  candidates_.resize(job.scene.lights.capacity());
  cursor_.for_each_change(job.scene, job.projection, [&](std::uint32_t slot, const WorldLight* light) {
    Candidate& candidate = candidates_[slot];
    candidate.power = light ? power_of(*light) : 0;
    if (candidate.power == 0) return drop(slot, tiles);
    candidate.position = light->position;
    candidate.range = std::min(light->range, BOUNDLESS);
    if (candidate.lamp != ABSENT) shape_faces(lamps[candidate.lamp], *light);
  });
}

void LampShadows::drop(std::uint32_t slot, Tiles& tiles) {
  const std::uint32_t place = candidates_[slot].lamp;
  if (place == ABSENT) return;
  for (Face& face : lamps[place].faces) tiles.release(face);
  lamps[place] = lamps.back();
  candidates_[lamps[place].slot].lamp = place;
  candidates_[slot].lamp = ABSENT;
  lamps.pop_back();
}

void LampShadows::choose(const Job& job, const RasterView& camera, Tiles& tiles) {
  std::vector<std::pair<float, std::uint32_t>> ranked;
  for (std::uint32_t slot = 0; slot < candidates_.size(); ++slot) {
    Candidate& candidate = candidates_[slot];
    const vec3 position = candidate.position - job.projection.origin;
    const auto reaches = [&](vec4 plane) { return glm::dot(plane, vec4(position, 1)) >= -candidate.range; };
    const bool in_view = candidate.power > 0 && std::ranges::all_of(camera.planes, reaches);
    const bool holds = candidate.lamp != ABSENT && lamps[candidate.lamp].fade > 0;
    candidate.was_in_view = candidate.relevance > 0;
    candidate.relevance = in_view ? std::max(candidate.power / (glm::dot(position, position) + 1), 1e-30f) : 0;
    if (in_view) ranked.emplace_back(-candidate.relevance * (holds ? holder_advantage : 1), slot);
  }
  const std::size_t budget = job.settings.shadow_method == ShadowMethod::rays ? 0 : job.settings.shadow_budget;
  const auto end = ranked.begin() + static_cast<std::ptrdiff_t>(std::min(budget, ranked.size()));
  std::ranges::nth_element(ranked, end);
  std::ranges::sort(ranked.begin(), end);

  // Those that lost their place fade out, and count against the budget until they have.
  const float step = job.elapsed_seconds ? std::max(*job.elapsed_seconds / fade_seconds, 1e-3f) : 1;
  for (const auto& [rank, slot] : std::span(end, ranked.end())) {
    if (const std::uint32_t place = candidates_[slot].lamp; place != ABSENT) lamps[place].fade -= step;
  }
  std::size_t shadowed = 0;
  for (std::size_t place = lamps.size(); place-- > 0;) {
    ShadowedLamp& lamp = lamps[place];
    if (candidates_[lamp.slot].relevance == 0 || lamp.fade < 0 || shadowed == budget) lamp.fade = 0;
    shadowed += lamp.fade > 0;
    const bool has_tiles = std::ranges::any_of(lamp.faces, [](const Face& face) { return face.tile.side > 0; });
    if (lamp.fade == 0 && (!has_tiles || lamps.size() > 2 * budget)) drop(lamp.slot, tiles);
  }
  for (const auto& [rank, slot] : std::span(ranked.begin(), end)) {
    Candidate& candidate = candidates_[slot];
    if (candidate.lamp == ABSENT || lamps[candidate.lamp].fade == 0) {
      if (shadowed == budget) continue;
      ++shadowed;
    }
    if (candidate.lamp == ABSENT) {
      candidate.lamp = static_cast<std::uint32_t>(lamps.size());
      shape_faces(lamps.emplace_back(ShadowedLamp{.slot = slot}),
                  placed_for(job.projection, job.scene.lights.at(slot)->world));
    }
    // Nobody has seen a lamp without its shadow if it has only now come into view.
    float& fade = lamps[candidate.lamp].fade;
    fade = candidate.was_in_view ? std::min(fade + step, 1.0f) : 1;
  }
  leaves_some_to_rays = std::cmp_less(std::ranges::count(lamps, 1.0f, &ShadowedLamp::fade), ranked.size());
}

void LampShadows::choose_sides(const Job& job, const RasterView& camera, int largest_side, double room) {
  // The ideal side makes a texel at half the range smaller than a pixel there.
  const auto focal = static_cast<float>(std::abs(job.projection.focal.y));
  std::vector<float> ideal(lamps.size());
  double texels = 0;
  for (std::size_t place = 0; place < lamps.size(); ++place) {
    ShadowedLamp& lamp = lamps[place];
    for (Face& face : lamp.faces) face.wanted_side = 0;
    if (lamp.fade == 0) continue;
    const Candidate& candidate = candidates_[lamp.slot];
    const vec3 position = candidate.position - job.projection.origin;
    const float distance = job.projection.orthographic ? 1 : std::max(glm::length(position), candidate.range / 2);
    const auto slope = static_cast<float>(lamp.faces[0].shape().half_width);
    ideal[place] = std::min(texels_per_pixel * std::max(slope, 0.5f) * candidate.range * focal / distance,
                            static_cast<float>(largest_side));
    for (std::uint32_t face = 0; face < 6; ++face) {
      lamp.faces[face].wanted_side = is_needed(lamp, face, camera, position);
      texels += lamp.faces[face].wanted_side * square(ideal[place]);
    }
  }
  auto scale = static_cast<float>(std::min(std::sqrt(atlas_fill * room / std::max(texels, 1.0)), 1.0));
  do {
    texels = 0;
    for (std::size_t place = 0; place < lamps.size(); ++place) {
      ShadowedLamp& lamp = lamps[place];
      if (lamp.fade == 0) continue;
      const float side = std::max<float>(ideal[place] * scale, smallest_tile);
      const float ratio = static_cast<float>(lamp.side) / side;
      if (ratio > side_tolerance || ratio < 1 / side_tolerance) lamp.side = 1 << std::lround(std::log2(side));
      for (Face& face : lamp.faces) {
        if (face.wanted_side > 0) face.wanted_side = lamp.side;
        texels += face.wanted_side * face.wanted_side;
      }
    }
    scale *= shrink_step;
  } while (texels > room);
}

}  // namespace rushlight::realtime
