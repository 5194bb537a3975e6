#pragma once

#include <functional>
#include <map>

#include "gpu_scene/world.hpp"

namespace rushlight::gpu_scene {

inline bool stops_rays(const WorldCopy& world, std::uint32_t slot) {
  return (world.instances.flags_of(slot) & (OPAQUE | TRANSLUCENT)) != 0;
}

/// Objects with one transform that fill the same space, as do the parts of a model that is split by material. A ray
/// would have to search each in turn, so they share a tree.
struct Assembly {
  /// What its parts have in common.
  struct Placement {
    Affine world;
    std::uint32_t mask;  ///< Rays that meet one part meet all.

    bool operator==(const Placement&) const = default;
  };
  struct Part {
    MeshId mesh;
    std::size_t triangles;
  };

  /// The part that stands for it among the instances.
  std::uint32_t leader() const { return parts.begin()->first; }

  Placement placement;
  std::map<std::uint32_t, Part> parts;  ///< By object.
  Aabb bounds;                          ///< In its own space, as it was made.
  std::size_t triangles_made = 0, triangles_left = 0;
};

/// Only objects that need new trees anyway are assembled. A part that goes its own way leaves the rest as they are.
class Assemblies {
 public:
  struct Changes {
    std::vector<std::uint32_t> slots;  ///< The objects that changed, and those whose place in an assembly did.
    std::vector<std::uint32_t> ended, made;
  };

  struct Sources {
    const WorldCopy& world;
    const SceneData& scene;
    std::span<const std::uint32_t> changed_meshes;  ///< Sorted.
    bool for_tracers;                               ///< Then spheres are no parts, and parts need not overlap.
    std::function<bool(MeshId)> has_tree;
  };

  Changes update(const Sources& sources, std::span<const std::uint32_t> slots);

  /// The number of an object's assembly, or ABSENT.
  std::uint32_t number_of(std::uint32_t slot) const { return numbers_[slot]; }
  const Assembly& operator[](std::uint32_t number) const { return all_.at(number); }

 private:
  void revise(const Sources& sources, std::uint32_t number, std::span<const std::uint32_t> changed, Changes& changes);
  void drop_part(Assembly& assembly, std::uint32_t slot);
  void assemble(const Sources& sources, Changes& changes);

  std::map<std::uint32_t, Assembly> all_;
  std::vector<std::uint32_t> numbers_;
  std::vector<bool> assembled_meshes_;  ///< Further copies of these are instances, which take no more memory.
  std::uint32_t next_number_ = 0;
};

}  // namespace rushlight::gpu_scene
