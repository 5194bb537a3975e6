#include "realtime/shadows/map_policy.hpp"

#include <algorithm>

#include "optics/color.h"
#include "realtime/clusters/clusters.hpp"

namespace rushlight::realtime {
namespace {

using Group = LightCensus::Group;
using Ranking = std::vector<std::pair<float, std::uint32_t>>;  // Of slots, by their negated worth.

constexpr std::size_t most_suns = 4;
constexpr std::size_t most_examined = 2048;  // Lamps in one frame, which takes some tens of microseconds.
constexpr float holder_advantage = 1.5f;     // A lamp keeps its maps until another matters this much more.
constexpr float seconds_before_return = 2;   // To maps, all of which must then be drawn.
constexpr float motion_seconds = 0.25f;      // Lamps that move just once are soon forgotten.

// The faces of so many moving lamps take about as long to draw as the sampled pass takes.
constexpr float most_moving = 32;
// So does filtering the maps of so many lamps at every pixel.
constexpr double most_at_point = 40;
// Beside the sampled pass, maps save no time. A few are cheap, have no noise, and leave the rays to the other lights.
constexpr std::size_t most_beside_sampling = 16;
constexpr float most_moving_beside_sampling = 2;

// Maps leak where they are coarse: when the atlas holds them at less than this share of their ideal sides,
constexpr double least_scale = 0.25;
// or when the largest has texels of more than this many metres at the camera.
constexpr float coarsest_texel = 0.1f;
// The filter does a lamp's penumbra for blockers from this share of its range on, and from this many metres at most.
constexpr float nearest_blocker_share = 0.1f, nearest_blocker = 1;
constexpr float widest_undenoised_sun = 0.05f;  // Its angular radius. Wider penumbras need more than a few rays.

WorldLight light_at(const Job& job, std::uint32_t slot) {
  return placed_for(job.projection, job.scene.lights.at(slot)->world);
}

/// A map sees from one point, which cannot stand for a rectangle.
bool can_have_maps(const WorldLight& light) {
  return light.kind != LightKind::rectangle;
}

/// Whether its maps would give what rays give, glass aside.
bool suits_maps(const WorldLight& light, const MapConditions& conditions) {
  if (!can_have_maps(light)) return false;
  const float texel = conditions.audience.most([&](const Projection& camera) {
    const auto distance = static_cast<float>(glm::distance(light.position, camera.origin));
    return distance > light.range ? 0 : 2 * map_slope(light) * distance / static_cast<float>(conditions.largest_side);
  });
  return light.radius <= WIDEST_LAMP_FILTER * std::min(nearest_blocker_share * light.range, nearest_blocker) &&
         texel <= coarsest_texel;
}

/// Roughly, its lux at the nearest camera.
float relevance_of(const WorldLight& light, const Audience& audience) {
  const float area = light.kind == LightKind::sphere ? pi * light.radius * light.radius : 1;
  return audience.most([&](const Projection& camera) {
    const vec3 offset = light.position - camera.origin;
    return optics::luminance(light.strength) * area / (glm::dot(offset, offset) + 1);
  });
}

std::vector<std::uint32_t> best_of(Ranking ranking, std::size_t count) {
  const auto end = ranking.begin() + static_cast<std::ptrdiff_t>(std::min(count, ranking.size()));
  std::ranges::nth_element(ranking, end);
  std::ranges::sort(ranking.begin(), end);
  std::vector<std::uint32_t> slots;
  for (const auto& [rank, slot] : std::span(ranking.begin(), end)) slots.push_back(slot);
  return slots;
}

std::vector<std::uint32_t> brightest_suns(const Job& job, LightCensus& census) {
  const ShadowMethod method = job.settings.shadow_method;
  Ranking ranking;
  for (const std::uint32_t slot : census.members(Group::casting_suns)) {
    const WorldLight sun = job.environment.through_air(job.scene.lights.at(slot)->world);
    if (method == ShadowMethod::maps || (method == ShadowMethod::automatic && sun.radius <= widest_undenoised_sun))
      ranking.emplace_back(-optics::luminance(sun.strength), slot);
  }
  return best_of(std::move(ranking), most_suns);
}

}  // namespace

void MapPolicy::update(const Job& job, LightCensus& census, const MapConditions& conditions,
                       std::span<const ShadowedLamp> holders) {
  const ShadowMethod method = job.settings.shadow_method;
  std::vector<std::uint32_t> suns = brightest_suns(job, census);
  lamps = {.in_view = census.count(Group::casting_lamps),
           .budget = method == ShadowMethod::rays ? 0 : static_cast<std::size_t>(job.settings.shadow_budget)};
  if (method == ShadowMethod::maps) choose_brightest(job, conditions.audience, census, holders);
  if (method == ShadowMethod::automatic) {
    choose_gainers(job, census, conditions,
                   conditions.samples_triangles || suns.size() + census.count(Group::other_suns) < conditions.suns);
    // Among so many sampled lamps, a sun is one more for nothing.
    if (!uses_maps_) suns.clear();
  }
  fade_suns(job, census, suns);
  is_new_ = false;
}

void MapPolicy::choose_brightest(const Job& job, const Audience& audience, LightCensus& census,
                                 std::span<const ShadowedLamp> holders) {
  Ranking ranking;
  std::size_t in_view = 0;
  const auto examine = [&](std::uint32_t slot, float advantage) {
    const WorldLight light = light_at(job, slot);
    if (!audience.sees(light)) return;
    ++in_view;
    if (can_have_maps(light)) ranking.emplace_back(-advantage * relevance_of(light, audience), slot);
  };
  const std::vector<std::uint32_t>& all = census.members(Group::casting_lamps);
  std::vector<bool> holds(job.scene.lights.capacity());
  for (const ShadowedLamp& lamp : holders) {
    holds[lamp.slot] = lamp.share > 0 && census.has(Group::casting_lamps, lamp.slot);
    if (holds[lamp.slot]) examine(lamp.slot, holder_advantage);
  }
  // The others take turns to challenge them.
  const std::size_t examined = is_new_ || !job.elapsed_seconds ? all.size() : std::min(all.size(), most_examined);
  for (std::size_t turn = 0; turn < examined; ++turn) {
    if (++next_examined_ >= all.size()) next_examined_ = 0;
    if (!holds[all[next_examined_]]) examine(all[next_examined_], 1);
  }
  if (examined == all.size()) lamps.in_view = in_view;
  lamps.slots = best_of(std::move(ranking), lamps.budget);
}

void MapPolicy::choose_gainers(const Job& job, LightCensus& census, const MapConditions& conditions,
                               bool samples_anyway) {
  // A beam from the camera fills the view, and its map gives fog and dust a crisp edge.
  for (const std::uint32_t slot : job.scene.camera_lights) {
    if (lamps.slots.size() < lamps.budget && census.has(Group::casting_lamps, slot) &&
        suits_maps(light_at(job, slot), conditions))
      lamps.slots.push_back(slot);
  }
  if (census.count(Group::casting_lamps) > most_examined) {
    uses_maps_ = false;
    gaining_seconds_ = 0;
    return;
  }

  const Audience& audience = conditions.audience;
  const std::vector<std::uint32_t>& all = census.members(Group::casting_lamps);
  const bool knows_poses = poses_.size() == all.size();
  poses_.resize(all.size());
  std::vector<std::uint32_t> suited;
  float moved = 0;
  double texels = 0, at_point = 0;
  lamps.in_view = 0;
  for (std::size_t place = 0; place < all.size(); ++place) {
    const WorldLight light = light_at(job, all[place]);
    const Pose pose{light.position, light.direction};
    const bool has_moved = std::exchange(poses_[place], pose) != pose && knows_poses;
    if (!audience.sees(light)) continue;
    ++lamps.in_view;
    // A map has one tint for all that is behind the first pane.
    if (light.on_camera || conditions.has_tints || !suits_maps(light, conditions)) continue;
    suited.push_back(all[place]);
    at_point += audience.most([&](const Projection& camera) { return density_of(light, camera).at_point; });
    moved += has_moved ? 1 : 0;
    texels += (has_one_face(light) ? 1 : 6) * square(ideal_side(light, audience, conditions.largest_side));
  }
  const float seconds = job.elapsed_seconds.value_or(0);
  moving_lamps_ += (moved - moving_lamps_) * std::min(seconds / motion_seconds, 1.0f);

  const std::size_t count = lamps.slots.size() + suited.size();
  const bool saves_sampling = !samples_anyway && count >= lamps.in_view;
  const bool gains = count <= lamps.budget && at_point <= most_at_point &&
                     (saves_sampling || lamps.in_view <= most_beside_sampling) &&
                     moving_lamps_ <= (saves_sampling ? most_moving : most_moving_beside_sampling) &&
                     texels * least_scale * least_scale <= 1.0 * conditions.atlas_side * conditions.atlas_side;
  gaining_seconds_ = gains ? gaining_seconds_ + seconds : 0;
  uses_maps_ = gains && (uses_maps_ || gaining_seconds_ >= seconds_before_return);
  if (uses_maps_) lamps.slots.insert(lamps.slots.end(), suited.begin(), suited.end());
}

void MapPolicy::fade_suns(const Job& job, LightCensus& census, std::span<const std::uint32_t> wanted) {
  const float step = is_new_ || job.settings.shadow_method == ShadowMethod::rays ? 1 : fade_step(job);
  for (auto& [slot, share] : sun_shares) {
    if (!census.has(Group::casting_suns, slot)) share = 0;
    share = std::min(share + (share > 0 && std::ranges::count(wanted, slot) > 0 ? step : -step), 1.0f);
  }
  std::erase_if(sun_shares, [](const auto& sun) { return sun.second <= 0; });
  for (const std::uint32_t slot : wanted) {
    // One that has only now come on has nothing to fade from.
    const bool was_on = std::ranges::binary_search(suns_before_, slot);
    if (sun_shares.size() < most_suns) sun_shares.try_emplace(slot, was_on ? step : 1);
  }
  suns_before_ = census.members(Group::casting_suns);
}

}  // namespace rushlight::realtime
