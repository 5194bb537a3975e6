#include "realtime/shadows/lamp_shadows.hpp"

#include <algorithm>
#include <bit>

namespace rushlight::realtime {
namespace {

constexpr float widest_single_face = radians(52);  // Wider spots get a cube, which spends its texels more evenly.
constexpr float nearest_plane = 1e-4f;
constexpr float fade_seconds = 0.3f;
constexpr float side_tolerance = 1.7f;       // A map keeps its side until it is wrong by this factor.
constexpr double atlas_fill = 0.6;           // The rest takes up rounding, and keeps faces that are out of view.
constexpr float spot_margin = 1.05f;         // Keeps the filter at a cone's rim within its map.
constexpr float hard_filter_margin = 0.15f;  // The slope of a texel of the smallest map, and a little more.
constexpr float texels_per_pixel = 1.4f;     // At half the range. Sides are rounded by up to that factor.
constexpr float shrink_step = 0.85f;  // While the maps overfill the atlas. It takes only some to their next size down.
constexpr std::size_t most_changes_in_search = 32;  // More would make a box that many lights reach.
// The scene's index of lights pays when many have maps, unless it has far more to keep up with.
constexpr std::size_t most_lamps_without_index = 16, most_lights_in_index = 4096;

void shape_faces(ShadowedLamp& lamp, const WorldLight& light) {
  lamp.light = light;
  LampShadow& record = lamp.record;
  record = {.axis = light.direction,
            .slope = has_one_face(light) ? map_slope(light) : 0,
            .near_plane = std::max(light.radius, nearest_plane),
            .radius = light.radius};
  for (std::uint32_t face = 0; face < (record.slope > 0 ? 1 : 6); ++face) {
    const mat3 cube(from_cube_face({1, 0, 0}, face), from_cube_face({0, 1, 0}, face), from_cube_face({0, 0, 1}, face));
    lamp.faces[face].reshape({.origin = light.position,
                              .axes = record.slope > 0 ? optics::basis_around(light.direction) : cube,
                              .half_width = record.slope > 0 ? record.slope : 1,
                              .near_plane = record.near_plane,
                              .reach = std::max(light.range, record.near_plane),
                              .unseen_layers = light.unseen_layers});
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
  if (light.kind == LightKind::spot && most_along(light.direction) < 0) return false;
  const float reach = std::min(light.range, BOUNDLESS);
  return std::ranges::all_of(std::span(camera.planes, 5), [&](vec4 plane) {
    return glm::dot(plane, vec4(position, 1)) + std::max(most_along(plane), 0.0f) * reach >= 0;
  });
}

}  // namespace

float fade_step(const Job& job) {
  return job.elapsed_seconds ? std::clamp(*job.elapsed_seconds / fade_seconds, 1e-3f, 1.0f) : 1;
}

bool has_one_face(const WorldLight& lamp) {
  return lamp.kind == LightKind::spot && lamp.outer_angle <= widest_single_face;
}

float map_slope(const WorldLight& lamp) {
  if (!has_one_face(lamp)) return 1;
  return std::tan(lamp.outer_angle) * spot_margin + (lamp.radius > 0 ? WIDEST_LAMP_FILTER / 3 : 1e-4f);
}

float ideal_side(const WorldLight& lamp, const Audience& audience, int largest_side) {
  const float range = std::min(lamp.range, BOUNDLESS);
  return audience.most([&](const Projection& camera) {
    const auto focal = static_cast<float>(std::abs(camera.focal.y));
    const float distance =
        camera.orthographic ? 1 : std::max(glm::length(vec3(lamp.position - camera.origin)), range / 2);
    return std::min(texels_per_pixel * std::max(map_slope(lamp), 0.5f) * range * focal / distance,
                    static_cast<float>(largest_side));
  });
}

void LampShadows::plan(const Job& job, const Audience& audience, const LightCensus& census, const WantedLamps& wanted,
                       std::span<const CasterChange> changes, Tiles& tiles, int largest_side, double room) {
  update_lights(job, census, tiles);
  if (!lamps.empty()) notice(job.scene, changes);
  fade(job, audience, wanted, tiles);
  choose_sides(audience, largest_side, room);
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
      if (places_[slot] == ABSENT) return;
      ShadowedLamp& lamp = lamps[places_[slot]];
      const WorldLight& light = lamp.light;
      if (!within_reach(light.position, light.range, all.bounds)) return;
      const bool is_cube = lamp.record.slope == 0;
      std::uint32_t faces = is_cube ? cube_faces_touched(light.position, all.bounds) : lamp.faces[0].would_notice(all);
      for (; faces != 0; faces &= faces - 1) {
        Face& face = lamp.faces[std::countr_zero(faces)];
        for (const CasterChange& change : changes.first(count)) {
          if ((all.flags & all_casters & ~face.stale) == 0) break;
          if (within_reach(light.position, light.range, change.bounds)) face.notice(change);
        }
      }
    };
    if (lamps.size() > most_lamps_without_index && scene.lights.size() <= most_lights_in_index) {
      scene.index.for_each_light(scene, all.bounds, tell);
      std::ranges::for_each(scene.camera_lights, tell);
    } else {
      std::ranges::for_each(lamps, tell, &ShadowedLamp::slot);
    }
    changes = changes.subspan(count);
  }
}

void LampShadows::update_lights(const Job& job, const LightCensus& census, Tiles& tiles) {
  places_.resize(job.scene.lights.capacity(), ABSENT);
  for (std::size_t place = lamps.size(); place-- > 0;) {
    ShadowedLamp& lamp = lamps[place];
    if (!census.has(LightCensus::Group::casting_lamps, lamp.slot)) {
      drop(place, tiles);
    } else if (lamp.light.on_camera || job.scene.lights.changed_in_slot(lamp.slot, cursor_)) {
      shape_faces(lamp, placed_for(job.projection, job.scene.lights.at(lamp.slot)->world));
    }
  }
  cursor_ = job.scene.lights.now();
}

void LampShadows::drop(std::size_t place, Tiles& tiles) {
  const std::uint32_t slot = lamps[place].slot;
  for (Face& face : lamps[place].faces) tiles.release(face);
  lamps[place] = lamps.back();
  places_[lamps[place].slot] = static_cast<std::uint32_t>(place);
  places_[slot] = ABSENT;
  lamps.pop_back();
}

void LampShadows::fade(const Job& job, const Audience& audience, const WantedLamps& wanted, Tiles& tiles) {
  const float step = fade_step(job);
  std::vector<bool> is_wanted(lamps.size());
  for (const std::uint32_t slot : wanted.slots) {
    if (places_[slot] != ABSENT) is_wanted[places_[slot]] = true;
  }
  std::size_t mapped = 0;
  for (std::size_t place = lamps.size(); place-- > 0;) {
    ShadowedLamp& lamp = lamps[place];
    if (!is_wanted[place]) lamp.share = audience.sees(lamp.light) ? lamp.share - step : 0;
    if (lamp.share < 0 || mapped == wanted.budget) lamp.share = 0;
    mapped += lamp.share > 0;
    const bool has_tiles = std::ranges::any_of(lamp.faces, [](const Face& face) { return face.tile.side > 0; });
    if (lamp.share == 0 && (!has_tiles || lamps.size() > 2 * wanted.budget)) drop(place, tiles);
  }
  for (const std::uint32_t slot : wanted.slots) {
    if (places_[slot] == ABSENT || lamps[places_[slot]].share == 0) {
      if (mapped == wanted.budget) continue;
      ++mapped;
    }
    if (places_[slot] == ABSENT) {
      places_[slot] = static_cast<std::uint32_t>(lamps.size());
      shape_faces(lamps.emplace_back(ShadowedLamp{.slot = slot}),
                  placed_for(job.projection, job.scene.lights.at(slot)->world));
    }
    // If rays had no lamp in the last frame, this one has only now come on or into view, and has nothing to fade from.
    float& share = lamps[places_[slot]].share;
    share = leaves_some_to_rays ? std::min(share + step, 1.0f) : 1;
  }
  leaves_some_to_rays = std::cmp_less(std::ranges::count(lamps, 1.0f, &ShadowedLamp::share), wanted.in_view);
}

void LampShadows::choose_sides(const Audience& audience, int largest_side, double room) {
  std::vector<float> ideal(lamps.size());
  double texels = 0;
  for (std::size_t place = 0; place < lamps.size(); ++place) {
    ShadowedLamp& lamp = lamps[place];
    for (Face& face : lamp.faces) face.wanted_side = 0;
    if (lamp.share == 0) continue;
    ideal[place] = ideal_side(lamp.light, audience, largest_side);
    for (std::uint32_t face = 0; face < 6; ++face) {
      lamp.faces[face].wanted_side = std::ranges::any_of(audience.members, [&](const Audience::Member& member) {
        return is_needed(lamp, face, member.frustum, lamp.light.position - member.camera.origin);
      });
      texels += lamp.faces[face].wanted_side * square(ideal[place]);
    }
  }
  auto scale = static_cast<float>(std::min(std::sqrt(atlas_fill * room / std::max(texels, 1.0)), 1.0));
  do {
    texels = 0;
    for (std::size_t place = 0; place < lamps.size(); ++place) {
      ShadowedLamp& lamp = lamps[place];
      if (lamp.share == 0) continue;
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
