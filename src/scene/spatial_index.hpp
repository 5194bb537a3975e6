#pragma once

#include <functional>
#include <mutex>
#include <span>

#include "core/aabb_tree.hpp"
#include "core/slots.hpp"

namespace rushlight {

struct SceneData;

/// Where a scene's objects and lights are, by slot index. Edits cost it nothing: each tree catches up with the
/// scene's log when it is next asked for. A tree stays good until the next edit, on any number of threads.
class SpatialIndex {
 public:
  /// The world bounds of every object that is drawn.
  const AabbTree& objects(const SceneData& scene);

  /// Calls `visit(index)` for every light, dark ones too, whose range reaches into a box, in no set order.
  /// A light with no range reaches everything. Cones are left to the caller.
  void for_each_light(const SceneData& scene, const Aabb& box, const std::function<void(std::uint32_t)>& visit);

 private:
  /// Numbered items in numbered groups, each in at most one.
  class Groups {
   public:
    void put(std::uint32_t item, std::optional<std::uint32_t> group);
    std::span<const std::uint32_t> members(std::uint32_t group) const;

   private:
    struct Place {
      std::optional<std::uint32_t> group;
      std::uint32_t position = 0;
    };
    std::vector<Place> places_;
    std::vector<std::vector<std::uint32_t>> members_;
  };

  void update_lights(const SceneData& scene);

  std::mutex mutex_;
  AabbTree objects_;
  Groups users_of_meshes_;  ///< A change to a mesh is not logged for the objects that use it.
  AabbTree lights_;
  Groups endless_lights_;  ///< In group 0.
  ChangeCursor object_cursor_, mesh_cursor_, light_cursor_;
};

}  // namespace rushlight
