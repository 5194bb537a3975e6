#include "realtime/shadows/shadows.hpp"

#include <algorithm>
#include <bit>

namespace rushlight::realtime {
namespace {

// At 1080p this gives cascades of 2,048 texels. The largest atlas takes 256 MiB for each of its two layers.
constexpr int atlas_texels_per_pixel = 8, smallest_atlas = 2048, largest_atlas = 8192;
// Many more lamps than the default budget could take a pixel past lavapipe's limit on loops.
constexpr std::size_t many_lamps = 512;
constexpr std::uint32_t tap_pairs_under_many_lamps = 6;

int atlas_side_for(const Job& job, std::span<const Projection> cameras, const gpu::Capabilities& device) {
  double squares = 0;
  for (const Projection& camera : cameras) squares += std::pow(std::max(camera.size.width, camera.size.height), 2);
  const auto longer = static_cast<unsigned>(std::sqrt(squares));
  const int side = std::min(static_cast<int>(std::bit_ceil(atlas_texels_per_pixel * longer)), largest_atlas);
  return std::clamp(job.settings.quality == Quality::high ? side : side / 2, smallest_atlas, device.max_image_side);
}

/// For a soft shadow. TAA averages the noise of few over a sequence's frames, and a still has fewer frames than that.
std::uint32_t tap_pairs_for(const Job& job) {
  const std::uint32_t in_sequence = job.settings.quality == Quality::low ? 2 : 3;
  if (job.settings.antialiasing != Antialiasing::taa) return 6 * in_sequence;
  return job.elapsed_seconds ? in_sequence : 2 * in_sequence;
}

LampShadow record_of(const ShadowedLamp& lamp) {
  LampShadow record = lamp.record;
  record.side = lamp.side;
  for (std::uint32_t index = 0; index < 6; ++index) {
    const Face& face = lamp.faces[index];
    record.corners[index] = face.wanted_side > 0 ? pack_corner(face.tile.corner) : ABSENT;
    record.redrawn |= face.redrawn << 2 * index;
  }
  return record;
}

Cascade record_of(const Cascades::Map& map) {
  Cascade record = map.record;
  record.corner = pack_corner(map.face.tile.corner);
  record.redrawn = map.face.redrawn;
  return record;
}

}  // namespace

void ShadowCache::update(gpu::FrameGraph& graph, const World& world, const Job& job,
                         std::span<const Projection> cameras, Rasterizer rasterizer, ShadowUses uses, bool afresh,
                         FrameStats& stats) {
  graph.section("shadows");
  const int side = atlas_side_for(job, cameras, graph.capabilities());
  if (atlas_ && (atlas_->side != side || atlas_->rasterizer != rasterizer || !job.settings.shadows)) atlas_.reset();
  if (!job.settings.shadows) plan_.reset();
  if (!job.settings.shadows) return;
  if (afresh || !plan_ || plan_->atlas_side != side) plan_.emplace(side);

  const int largest_side = std::max(side / 8, 512);
  census_.update(job.scene, job.environment);
  const Audience audience(cameras);
  plan_->policy.update(job, census_,
                       {audience, uses.samples_triangles, uses.suns, world.has(TINT_CASTER), side, largest_side},
                       plan_->lamps.lamps);
  std::vector<Face*> faces = plan_suns(world, job, cameras, uses);
  double room = 1.0 * side * side;
  for (const Face* face : faces) room -= face->wanted_side * face->wanted_side;
  plan_->lamps.plan(job, audience, census_, plan_->policy.lamps, world.caster_changes, plan_->tiles, largest_side,
                    room);
  const std::size_t first_of_lamps = faces.size();
  for (ShadowedLamp& lamp : plan_->lamps.lamps) {
    const bool whole = job.settings.shadow_cache == ShadowCaching::lights &&
                       std::ranges::any_of(lamp.faces, [](const Face& face) { return face.wanted_side && face.stale; });
    for (Face& face : lamp.faces) {
      if (whole) face.stale = all_casters;
      face.redrawn = 0;
      if (face.wanted_side > 0 || face.tile.side > 0) faces.push_back(&face);
    }
  }
  if (faces.empty()) return;

  for (Face* face : faces) {
    if (!atlas_ || job.settings.shadow_cache == ShadowCaching::off) face->stale = all_casters;
  }
  if (!atlas_) atlas_.emplace(graph, side, rasterizer);
  plan_->tiles.place(faces);
  atlas_->redraw(graph, world, faces);
  for (const Face* face : std::span(faces).subspan(first_of_lamps)) {
    stats.shadow_faces_static += static_cast<int>(face->redrawn & 1);
    stats.shadow_faces_dynamic += static_cast<int>(face->redrawn >> 1);
  }
}

std::vector<Face*> ShadowCache::plan_suns(const World& world, const Job& job, std::span<const Projection> cameras,
                                          ShadowUses uses) {
  const auto shows_maps = [](const std::string& buffer) { return buffer.starts_with("shadow."); };
  std::vector<std::uint32_t> slots;
  if (job.settings.shadow_method == ShadowMethod::maps || uses.lights_the_air ||
      std::ranges::any_of(job.shot.buffers, shows_maps)) {
    for (const auto& [slot, share] : plan_->policy.sun_shares) slots.push_back(slot);
  }
  // Each halving of their side makes room for four times the cameras.
  const int side = plan_->atlas_side / 4 >> (std::bit_width(cameras.size() - 1) + 1) / 2;
  std::vector<Cascades>& all = plan_->cascades;
  for (; all.size() > cameras.size(); all.pop_back()) all.back().plan(job, cameras.front(), {}, {}, plan_->tiles, side);
  all.resize(cameras.size());
  std::vector<Face*> faces;
  for (std::size_t place = 0; place < cameras.size(); ++place) {
    all[place].plan(job, cameras[place], slots, world.caster_changes, plan_->tiles, side);
    for (auto& [slot, sun] : all[place].suns) {
      for (auto& [rung, map] : sun.maps) faces.push_back(&map.face);
    }
  }
  return faces;
}

Shadows ShadowCache::publish(gpu::FrameGraph& graph, const Job& job, std::size_t place) {
  graph.section("shadows");
  Shadows shadows;
  std::vector<LampShadow> lamps;
  std::vector<Cascade> cascades;
  if (plan_) {
    const Cascades& own = plan_->cascades[place];
    for (const ShadowedLamp& lamp : plan_->lamps.lamps) {
      if (lamp.share == 0) continue;
      shadows.clustered_lamps.push_back({lamp.slot, lamp.share, static_cast<std::uint32_t>(lamps.size())});
      lamps.push_back(record_of(lamp));
    }
    for (const auto& [slot, share] : plan_->policy.sun_shares) {
      const auto sun = own.suns.find(slot);
      const bool has_maps = sun != own.suns.end();
      shadows.clustered_suns.push_back({slot, share, has_maps ? static_cast<std::uint32_t>(cascades.size()) : ABSENT});
      if (!has_maps) continue;
      for (const auto& [rung, map] : sun->second.maps) cascades.push_back(record_of(map));
    }
    shadows.casting_suns = static_cast<std::uint32_t>(shadows.clustered_suns.size());
    shadows.sun_rays_start = job.settings.shadow_method == ShadowMethod::maps ? own.reach : 0;
    shadows.leaves_lamps_to_rays = plan_->lamps.leaves_some_to_rays;
    for (const std::uint32_t slot : census_.members(LightCensus::Group::other_lamps))
      shadows.clustered_lamps.push_back({slot, 1, ABSENT});
    for (const std::uint32_t slot : census_.members(LightCensus::Group::other_suns))
      shadows.clustered_suns.push_back({slot, 1, ABSENT});
  }
  const bool tinted = atlas_ && atlas_->tints;
  const ShadowHeader header{
      .lamps = static_cast<std::uint32_t>(lamps.size()),
      .cascades = static_cast<std::uint32_t>(cascades.size()),
      .most_tap_pairs = std::min(tap_pairs_for(job), lamps.size() > many_lamps ? tap_pairs_under_many_lamps : ~0u),
      .has_tints = tinted,
      .is_temporal = job.settings.antialiasing == Antialiasing::taa};
  shadows.header = graph.upload(std::as_bytes(std::span(&header, 1)));
  shadows.lamps = graph.upload(gpu::bytes_of(lamps));
  shadows.cascades = graph.upload(gpu::bytes_of(cascades));
  shadows.tints = tinted ? graph.import(atlas_->tints) : graph.buffer(0);
  shadows.atlas = atlas_ ? graph.import(atlas_->depths) : graph.placeholder(gpu::Format::r32f);
  shadows.any = !lamps.empty() || !cascades.empty();
  return shadows;
}

}  // namespace rushlight::realtime
