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

int atlas_side_for(const Job& job, const gpu::Capabilities& device) {
  const auto longer = static_cast<unsigned>(std::max(job.projection.size.width, job.projection.size.height));
  const int side = std::min(static_cast<int>(std::bit_ceil(atlas_texels_per_pixel * longer)), largest_atlas);
  return std::clamp(job.settings.quality == Quality::high ? side : side / 2, smallest_atlas, device.max_image_side);
}

/// For a soft shadow. TAA averages the noise of few over a sequence's frames, and a still has fewer frames than that.
std::uint32_t tap_pairs_for(const Job& job) {
  const std::uint32_t in_sequence = job.settings.quality == Quality::low ? 2 : 3;
  if (job.settings.antialiasing != Antialiasing::taa) return 6 * in_sequence;
  return job.elapsed_seconds ? in_sequence : 2 * in_sequence;
}

}  // namespace

Shadows ShadowCache::update(gpu::FrameGraph& graph, const World& world, const Job& job, Rasterizer rasterizer,
                            bool afresh, FrameStats& stats) {
  constexpr int passes_of_two_layers = 20;
  graph.section("shadows", passes_of_two_layers);
  const int side = atlas_side_for(job, graph.capabilities());
  if (atlas_ && (atlas_->side != side || atlas_->rasterizer != rasterizer || !job.settings.shadows)) atlas_.reset();
  if (!job.settings.shadows) plan_.reset();
  if (!job.settings.shadows) return publish(graph, job);
  if (afresh || !plan_ || plan_->atlas_side != side) plan_.emplace(side);

  std::vector<Face*> faces;
  double room = 1.0 * side * side;
  plan_->cascades.plan(job, world.caster_changes, plan_->tiles, side / 4);
  for (auto& [slot, sun] : plan_->cascades.suns) {
    for (auto& [rung, map] : sun.maps) {
      faces.push_back(&map.face);
      room -= map.face.wanted_side * map.face.wanted_side;
    }
  }
  plan_->lamps.plan(job, world.caster_changes, plan_->tiles, std::max(side / 8, 512), room);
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
  if (faces.empty()) return publish(graph, job);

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
  return publish(graph, job);
}

Shadows ShadowCache::publish(gpu::FrameGraph& graph, const Job& job) {
  Shadows shadows{.leaves_lamps_to_rays = plan_ && plan_->lamps.leaves_some_to_rays};
  std::vector<LampShadow> lamps;
  std::vector<Cascade> cascades;
  if (atlas_) {
    for (const ShadowedLamp& lamp : plan_->lamps.lamps) {
      if (lamp.fade == 0) continue;
      shadows.mapped_lamps.push_back({lamp.slot, lamp.fade, static_cast<std::uint32_t>(lamps.size())});
      LampShadow& record = lamps.emplace_back(lamp.record);
      record.side = lamp.side;
      for (std::uint32_t index = 0; index < 6; ++index) {
        const Face& face = lamp.faces[index];
        record.corners[index] = face.wanted_side > 0 ? pack_corner(face.tile.corner) : ABSENT;
        record.redrawn |= face.redrawn << 2 * index;
      }
    }
    for (const auto& [slot, sun] : plan_->cascades.suns) {
      shadows.mapped_suns.push_back({slot, 1, static_cast<std::uint32_t>(cascades.size())});
      for (const auto& [rung, map] : sun.maps) {
        cascades.push_back(map.record);
        cascades.back().corner = pack_corner(map.face.tile.corner);
        cascades.back().redrawn = map.face.redrawn;
      }
    }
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
