#include "scene/in_between.hpp"

#include <algorithm>

#include "core/checks.hpp"
#include "scene/hierarchy.hpp"
#include "scene/outline.hpp"

namespace rushlight {
namespace {

// Beyond its ends, a line may leave the range that the scene takes.
template <class Value>
Value along(Value from, Value to, double share) {
  constexpr double most = 0.5 * max_magnitude;
  return from == to ? from : glm::clamp(from + (to - from) * share, -most, most);
}

Point between(Point from, Point to, double share) {
  return to_point(along(to_glm(from), to_glm(to), share));
}

Vec3 between(Vec3 from, Vec3 to, double share) {
  return to_vec3(along<dvec3>(to_glm(from), to_glm(to), share));
}

Rotation between(Rotation from, Rotation to, double share) {
  if (from == to) return from;
  std::array<double, 4> turned{from.x, from.y, from.z, from.w};
  slerp(turned, std::array<double, 4>{to.x, to.y, to.z, to.w}, share);
  const vec4 parts(turned[0], turned[1], turned[2], turned[3]);
  return {parts.x, parts.y, parts.z, parts.w};
}

Transform between(const Transform& from, const Transform& to, double share) {
  return {between(from.position, to.position, share), between(from.rotation, to.rotation, share),
          between(from.scale, to.scale, share)};
}

Vec3 direction_between(Vec3 from, Vec3 to, double share) {
  const dvec3 way = along(unit_or_zero(to_glm(from)), unit_or_zero(to_glm(to)), share);
  return from == to || way == dvec3(0) ? from : to_vec3(unit_or_zero(way));
}

Mesh between(Mesh from, const Mesh& to, double share) {
  for (std::size_t at = 0; at < from.positions.size(); ++at)
    from.positions[at] = between(from.positions[at], to.positions[at], share);
  for (std::size_t at = 0; at < std::min(from.normals.size(), to.normals.size()); ++at)
    from.normals[at] = direction_between(from.normals[at], to.normals[at], share);
  return from;
}

std::vector<float> between(std::vector<float> from, const std::vector<float>& to, double share) {
  from.resize(std::max(from.size(), to.size()));
  for (std::size_t at = 0; at < from.size(); ++at)
    from[at] = static_cast<float>(along<double>(from[at], at < to.size() ? to[at] : 0, share));
  return from;
}

/// `light` with the place and the direction of one between two of its kind.
Light placed_between(Light light, const Light& from, const Light& to, double share) {
  std::visit(
      [&]<class Kind>(Kind& own) {
        const Kind &first = std::get<Kind>(from), &last = std::get<Kind>(to);
        if constexpr (requires { own.position; }) own.position = between(first.position, last.position, share);
        if constexpr (requires { own.direction; })
          own.direction = direction_between(first.direction, last.direction, share);
        if constexpr (requires { own.up; }) own.up = direction_between(first.up, last.up, share);
      },
      light);
  return light;
}

bool has_moved(const Light& from, const Light& to) {
  return std::visit(
      [&]<class Kind>(const Kind& first) {
        const Kind* last = std::get_if<Kind>(&to);
        if (!last || first.parent != last->parent) return false;
        bool moved = false;
        if constexpr (requires { first.position; }) moved |= first.position != last->position;
        if constexpr (requires { first.direction; }) moved |= first.direction != last->direction;
        if constexpr (requires { first.up; }) moved |= first.up != last->up;
        return moved;
      },
      from);
}

const std::vector<float>& morph_weights_in(const SceneData& scene, std::uint32_t object) {
  static const std::vector<float> none;
  const auto rig = scene.rigs.find(object);
  return rig == scene.rigs.end() ? none : rig->second.morph_weights;
}

}  // namespace

InBetween::InBetween(Puppet& puppet, const SceneData& now, const SceneData* next, double seconds)
    : puppet_(puppet),
      now_(now),
      next_(next ? *next : now),
      clock_step_(!follows_clock(now) ? 0
                  : next              ? next->time - now.time
                                      : seconds) {
  puppet_.imitate_for_posing(now_);
  find_scripted_objects(now_);
  if (next) {
    find_scripted_objects(next_);
    find_other_changes();
  }
  pose(0);
}

/// Those that stand otherwise in a state than the clock alone would have them.
void InBetween::find_scripted_objects(const SceneData& state) {
  if (clock_step_ != 0) puppet_.scene().set_time(state.time);
  puppet_.data().objects.for_each([&](ObjectId id, const ObjectRecord& record) {
    if (!state.objects.contains(id)) return;
    const Object& object = state.objects[id].object;
    if (object.parent == record.object.parent && object.transform != record.object.transform) objects_.insert(id.index);
    if (morph_weights_in(state, id.index) != morph_weights_in(puppet_.data(), id.index)) rigs_.insert(id.index);
  });
}

void InBetween::find_other_changes() {
  now_.meshes.for_each([&](MeshId id, const MeshRecord& record) {
    if (!next_.meshes.contains(id) || next_.meshes[id].shared == record.shared) return;
    const Mesh& later = next_.meshes[id].mesh;
    if (have_same_triangles(record.mesh, later) && record.mesh.positions != later.positions) meshes_.push_back(id);
  });
  now_.lights.for_each([&](LightId id, const LightRecord& record) {
    if (next_.lights.contains(id) && has_moved(record.light, next_.lights[id].light)) lights_.push_back(id);
  });
  now_.fogs.for_each([&](FogId id, const FogRecord& record) {
    if (!next_.fogs.contains(id)) return;
    const Volume &first = record.fog.volume, &last = next_.fogs[id].fog.volume;
    if (first.parent == last.parent && first.transform != last.transform) fogs_.push_back(id);
  });
}

bool InBetween::moves() const {
  return clock_step_ != 0 || objects_.size() + rigs_.size() + meshes_.size() + lights_.size() + fogs_.size() > 0;
}

void InBetween::pose(double share) {
  if (!moves()) return;
  if (share == 0) return puppet_.imitate_for_posing(now_);
  Scene& scene = puppet_.scene();
  SceneData& data = SceneData::of(scene);
  if (clock_step_ != 0) scene.set_time(now_.time + clock_step_ * share);
  for (const MeshId id : meshes_) scene.set(id, between(now_.meshes[id].mesh, next_.meshes[id].mesh, share));

  std::vector<ObjectId> moved;
  for (const std::uint32_t slot : objects_) {
    const ObjectId id = moved.emplace_back(now_.objects.id_at(slot));
    const Object& first = now_.objects[id].object;
    const bool lasts = next_.objects.contains(id) && next_.objects[id].object.parent == first.parent;
    data.objects.edit_quietly(id).object.transform =
        between(first.transform, (lasts ? next_.objects[id].object : first).transform, share);
  }
  refresh_subtrees(data, moved);
  for (const std::uint32_t slot : rigs_) {
    const ObjectId id = now_.objects.id_at(slot);
    const SceneData& last = next_.objects.contains(id) ? next_ : now_;
    scene.set_morph_weights(id, between(morph_weights_in(now_, slot), morph_weights_in(last, slot), share));
  }

  for (const LightId id : lights_)
    scene.set(id, placed_between(scene.get(id), now_.lights[id].light, next_.lights[id].light, share));
  for (const FogId id : fogs_) {
    Fog fog = now_.fogs[id].fog;
    fog.volume.transform = between(fog.volume.transform, next_.fogs[id].fog.volume.transform, share);
    scene.set(id, fog);
  }
}

}  // namespace rushlight
