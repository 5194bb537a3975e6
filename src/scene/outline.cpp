#include "scene/outline.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <set>

#include "core/checks.hpp"
#include "scene/deform.hpp"

namespace rushlight {
namespace {

/// One that is scaled to a line or a point has no area to show.
bool has_area(const dmat3& linear) {
  return glm::cross(linear[0], linear[1]) != dvec3(0) || glm::cross(linear[1], linear[2]) != dvec3(0) ||
         glm::cross(linear[2], linear[0]) != dvec3(0);
}

/// Some of the times of the scene's clock, from 0 on: evenly spread through each clip, and at its keys.
std::vector<double> telling_moments(const SceneData& scene) {
  constexpr std::size_t even_steps = 32, most_keys = 64;
  double end = 0;
  std::set<double> keys;
  std::set<const void*> seen_times;
  for (const auto& [index, copy] : scene.copies) {
    for (const Playback& playback : copy.playing) {
      const Clip& clip = scene.models[copy.model].model.find_clip(playback.clip);
      if (playback.speed == 0 || playback.weight == 0) continue;
      const auto clock_at = [&](double time) { return (time - playback.time) / playback.speed; };
      const double period = clip.duration / std::abs(playback.speed);
      end = std::max(end, playback.loop ? period : std::max(clock_at(0), clock_at(clip.duration)));
      for (const Channel& channel : clip.channels) {
        if (!seen_times.insert(channel.times.get()).second) continue;
        for (const float time : *channel.times) {
          const double clock = clock_at(time);
          keys.insert(playback.loop && period > 0 ? clock - period * std::floor(clock / period) : std::max(clock, 0.0));
        }
      }
    }
  }
  std::vector<double> moments;
  for (std::size_t step = 0; step <= even_steps; ++step)
    moments.push_back(end * static_cast<double>(step) / even_steps);
  const std::size_t stride = keys.size() / most_keys + 1;
  for (std::size_t place = 0; const double key : keys) {
    if (place++ % stride == 0) moments.push_back(key);
  }
  std::erase_if(moments, [](double moment) { return !(std::abs(moment) <= max_magnitude); });
  return moments;
}

}  // namespace

Outline::Outline(std::vector<dvec3> directions)
    : directions_(std::move(directions)),
      points_(directions_.size()),
      reaches_(directions_.size(), -std::numeric_limits<double>::infinity()) {}

bool Outline::may_reach_further(const Affine& to_world, const Aabb& box) const {
  const dvec3 center = to_world * box.center();
  for (std::size_t index = 0; index < directions_.size(); ++index) {
    const dvec3 way = directions_[index];
    if (glm::dot(way, center) + glm::dot(glm::abs(way * to_world.linear), box.half_size()) > reaches_[index])
      return true;
  }
  return false;
}

void Outline::add(const PosedMesh& part) {
  const MeshRecord& mesh = *part.mesh;
  const Affine& to_world = part.to_world;
  if (mesh.mesh.indices.empty() || !has_area(to_world.linear)) return;
  const std::vector<Vec3> posed = part.pose ? deform(mesh.mesh, *part.pose).positions : std::vector<Vec3>();
  const std::vector<Vec3>& positions = part.pose ? posed : mesh.mesh.positions;
  const Sphere* sphere =
      mesh.shape && !(part.pose && part.pose->is_rigged()) ? std::get_if<Sphere>(&*mesh.shape) : nullptr;
  // A mesh may hold vertices that no triangle uses.
  std::vector<bool> used(sphere ? 0 : positions.size());
  for (const std::uint32_t index : sphere ? std::span<const std::uint32_t>() : mesh.mesh.indices) used[index] = true;
  std::vector<dvec3> vertices;
  for (std::size_t index = 0; index < used.size(); ++index) {
    if (used[index]) vertices.push_back(to_glm(positions[index]));
  }
  for (std::size_t index = 0; index < directions_.size(); ++index) {
    const dvec3 way = directions_[index] * to_world.linear;
    const dvec3 point = to_world * (sphere ? unit_or_zero(way) * double{sphere->radius}
                                           : std::ranges::max(vertices, {}, [&](dvec3 v) { return glm::dot(v, way); }));
    if (const double reach = glm::dot(point, directions_[index]); reach > reaches_[index]) {
      reaches_[index] = reach;
      points_[index] = point;
      found_ = true;
    }
  }
}

void Outline::add(const SceneData& scene, double least_size) {
  // Taken in the order of a grid, each object would reach a little further than the last, and all would be opened.
  std::vector<const ObjectRecord*> objects;
  scene.objects.for_each([&](ObjectId, const ObjectRecord& record) {
    if (record.is_drawn() && has_area(record.mesh_to_world().linear) && !scene.local_bounds(record).empty())
      objects.push_back(&record);
  });
  for (std::size_t stride = std::bit_ceil(objects.size()); stride > 0; stride /= 2) {
    for (std::size_t index = stride - 1; index < objects.size(); index += 2 * stride) {
      const ObjectRecord& record = *objects[index];
      const Aabb& box = scene.local_bounds(record);
      if (!may_reach_further(record.mesh_to_world(), box)) continue;
      if (2 * glm::length((record.mesh_to_world() * box).half_size()) >= least_size) add(PosedMesh::of(scene, record));
    }
  }
}

Aabb Outline::bounds() const {
  Aabb box;
  for (const dvec3 point : points()) box.grow(point);
  return box;
}

std::vector<dvec3> axis_directions() {
  return {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
}

bool is_animated(const SceneData& scene) {
  return std::ranges::any_of(scene.copies, [&](const auto& entry) {
    return std::ranges::any_of(entry.second.playing, [&](const Playback& playback) {
      return scene.models[entry.second.model].model.find_clip(playback.clip).duration > 0;
    });
  });
}

bool follows_clock(const SceneData& scene) {
  return is_animated(scene) || has_code_that_reads_time(scene);
}

void for_each_moment(const SceneData& scene, const std::function<void(const SceneData&)>& visit) {
  if (!is_animated(scene)) return visit(scene);
  // The scene may be shared with other threads, so its objects are posed in another.
  Scene puppet;
  SceneData& data = SceneData::of(puppet);
  data.meshes = decltype(data.meshes)(scene.meshes);
  std::tie(data.objects, data.models, data.copies, data.rigs) =
      std::tie(scene.objects, scene.models, scene.copies, scene.rigs);
  for (const ObjectId id : data.objects.ids()) {
    data.objects.edit_quietly(id).lights.clear();
    data.objects.edit_quietly(id).fogs.clear();
  }
  for (const double moment : telling_moments(scene)) {
    puppet.set_time(moment);
    visit(data);
  }
}

}  // namespace rushlight
