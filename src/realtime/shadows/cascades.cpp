#include "realtime/shadows/cascades.hpp"

#include <algorithm>

#include "optics/sampling.h"

namespace rushlight::realtime {
namespace {

constexpr int max_cascades = 6;
constexpr double first_rung_metres = 4;
constexpr double rung_ratio = 2.5;
constexpr double slack = 1.08;           // How much room a shell has to move in its map.
constexpr double loosest_fit = 1.5;      // A map that is this much wider than its shell is fitted anew.
constexpr double widths_per_octave = 8;  // Widths are rounded up to these, so that a like view gets the same map.
constexpr double margin_texels = 8;      // For the filter of a hard shadow.
constexpr std::size_t most_full_size_maps = 8;  // They fill half of the atlas.

/// Part of the view, by distance from the camera, and a sphere round it.
struct Shell {
  int rung;
  double end;
  dvec3 center;
  double radius;
  bool is_coarse = false;
};

int rung_beyond(double distance) {
  return static_cast<int>(std::ceil(std::log(std::max(distance, 1e-9) / first_rung_metres) / std::log(rung_ratio)));
}

std::array<Projection::Ray, 4> corner_rays(const Projection& camera) {
  const dvec2 size(camera.size.width, camera.size.height);
  return {camera.ray_through({-1, -1}), camera.ray_through({size.x + 1, -1}), camera.ray_through({-1, size.y + 1}),
          camera.ray_through(size + 1.0)};
}

// Distances run from the eye, so turning the camera changes no size.
std::vector<Shell> perspective_shells(const Projection& camera, const Aabb& scene) {
  double cosine = 1;
  for (const Projection::Ray& ray : corner_rays(camera)) cosine = std::min(cosine, 1 / glm::length(ray.direction));
  const dvec3 offset = glm::abs(camera.origin - scene.center());
  const double nearest = glm::length(glm::max(offset - scene.half_size(), 0.0));
  const double farthest = glm::length(offset + scene.half_size());
  const double close_up = std::min(farthest / 12, std::max(first_rung_metres, 20 * camera.near_plane));
  const int first = rung_beyond(std::max(1.2 * nearest, 0.99 * close_up));

  std::vector<Shell> shells;
  double start = 0;
  for (int rung = first; rung < first + max_cascades && start < farthest; ++rung) {
    const double end = first_rung_metres * std::pow(rung_ratio, rung);
    const double along = std::min((start + end) / (2 * cosine), end * cosine);
    const auto to_rim = [&](double at) { return std::sqrt(at * at + along * along - 2 * at * along * cosine); };
    shells.push_back({rung, end, camera.origin + camera.axes[2] * along, std::max(to_rim(start), to_rim(end))});
    start = end * (1 - CASCADE_BLEND);
  }
  // Past them surfaces have rays, and the air has one map of the whole scene.
  if (start < farthest) shells.push_back({first + max_cascades, farthest, scene.center(), farthest, true});
  return shells;
}

// Distances run along the axis.
std::vector<Shell> orthographic_shells(const Projection& camera, const Aabb& scene) {
  const std::array corners = corner_rays(camera);
  const dvec3 middle = (corners[0].origin + corners[3].origin) / 2.0;
  const double across = std::max(glm::distance(middle, corners[0].origin), glm::distance(middle, corners[1].origin));
  const double depth = glm::dot(scene.center() - camera.origin, camera.axes[2]);
  const double extent = glm::dot(scene.half_size(), glm::abs(camera.axes[2]));
  const double start = std::max(depth - extent, camera.near_plane);
  const double length = std::max(std::min(depth + extent, camera.far_plane) - start, 0.0);
  const int count = static_cast<int>(std::clamp<double>(std::ceil(length / (2 * across)), 1, max_cascades));
  std::vector<Shell> shells;
  for (int rung = 0; rung < count; ++rung) {
    const double step = length / count;
    shells.push_back({rung, start + step * (rung + 1), middle + camera.axes[2] * (start + step * (rung + 0.5)),
                      std::hypot(across, step / 2)});
  }
  return shells;
}

std::vector<Shell> shells_of(const Projection& camera, const Aabb& scene) {
  if (scene.empty()) return {};
  std::vector<Shell> shells =
      camera.orthographic ? orthographic_shells(camera, scene) : perspective_shells(camera, scene);
  const double radius = std::max(glm::length(scene.half_size()), 1e-9);
  const auto holds_all =
      std::ranges::find_if(shells, [&](const Shell& shell) { return shell.is_coarse || shell.radius >= radius; });
  if (holds_all == shells.end()) return shells;
  *holds_all = {holds_all->rung, 1e30, scene.center(), radius, holds_all->is_coarse};
  shells.erase(holds_all + 1, shells.end());
  return shells;
}

void fit(Face& face, const Shell& shell, const dmat3& axes, std::uint32_t unseen_layers, int side) {
  const double radius = shell.radius / (1 - WIDEST_SUN_FILTER - margin_texels / side);
  const FaceShape& old = face.shape();
  const dvec3 drift = glm::abs((shell.center - old.origin) * axes);
  const bool still_fits = old.axes == axes && old.unseen_layers == unseen_layers && face.wanted_side == side &&
                          old.half_width < loosest_fit * radius &&
                          std::max({drift.x, drift.y, drift.z}) + radius <= old.half_width;
  face.wanted_side = side;
  if (still_fits) return;
  const double half_width = std::exp2(std::ceil(widths_per_octave * std::log2(radius * slack)) / widths_per_octave);
  const double texel = 2 * half_width / side;
  // The axes are floats, so their transpose is not their inverse to the precision that a far camera needs.
  face.reshape({.origin = glm::inverse(glm::transpose(axes)) * (glm::round(shell.center * axes / texel) * texel),
                .axes = axes,
                .half_width = half_width,
                .near_plane = half_width * (1 - CASCADE_DEPTH),
                .reach = half_width,
                .orthographic = true,
                .unseen_layers = unseen_layers});
}

}  // namespace

void Cascades::plan(const Job& job, const Projection& camera, std::span<const std::uint32_t> slots,
                    std::span<const CasterChange> changes, Tiles& tiles, int side) {
  // The index's box is a little loose, in a way that depends on past edits, which a still must not.
  const Aabb scene = slots.empty()         ? Aabb{}
                     : job.elapsed_seconds ? job.scene.index.objects(job.scene).bounds()
                                           : job.scene.bounds();
  const std::vector<Shell> shells = shells_of(camera, scene);
  if (slots.size() * shells.size() > most_full_size_maps) side /= 2;
  reach.reset();
  if (!shells.empty() && shells.back().is_coarse) reach = shells[shells.size() - 2].end * (1 - CASCADE_BLEND);

  std::map<std::uint32_t, ShadowedSun> before = std::exchange(suns, {});
  for (const std::uint32_t slot : slots) {
    const WorldLight& light = job.scene.lights.at(slot)->world;
    const dmat3 axes = optics::basis_around(light.direction);
    for (const Shell& shell : shells) {
      suns[slot].maps.insert(before[slot].maps.extract(shell.rung));
      auto& [face, record] = suns[slot].maps[shell.rung];
      fit(face, shell, axes, light.unseen_layers, side);
      for (const CasterChange& change : changes) face.notice(change);
      const dvec3 origin = face.shape().origin;
      record = {.axes = axes,
                .center = origin - camera.origin,
                .half_width = static_cast<float>(face.shape().half_width),
                .end = static_cast<float>(shell.end),
                .spread = std::tan(std::min(light.radius, 1.0f)),
                .top = static_cast<float>(glm::dot(origin - scene.center(), axes[2]) +
                                          glm::dot(scene.half_size(), glm::abs(axes[2]))),
                .side = side,
                .is_last = &shell == &shells.back()};
    }
  }
  for (auto& [slot, sun] : before) {
    for (auto& [rung, map] : sun.maps) tiles.release(map.face);
  }
}

}  // namespace rushlight::realtime
