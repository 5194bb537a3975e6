#pragma once

#include <embree3/rtcore.h>

#include "bvh/traverse.hpp"
#include "peers/no_filter.hpp"
#include "scene/scene_data.hpp"

namespace rushlight::peers {

/// A scene's triangles in Embree's robust mode, all opaque and two-sided. A geometry's number is its object's.
class EmbreeScene {
 public:
  explicit EmbreeScene(const SceneData& scene);
  EmbreeScene(const EmbreeScene&) = delete;
  EmbreeScene& operator=(const EmbreeScene&) = delete;
  ~EmbreeScene();

  /// Builds the hierarchy anew, from vertices that are already in the world.
  void build();

  bvh::Hit nearest_hit(const bvh::Ray& ray) const;
  bool is_blocked(const bvh::Ray& ray) const;
  /// In four packets of 4x4.
  void nearest_hits(const bvh::Packet& packet, bvh::PacketHits& hits) const;

 private:
  RTCDevice device_;
  RTCScene scene_ = nullptr;
  std::vector<std::pair<std::uint32_t, RTCGeometry>> geometries_;
};

}  // namespace rushlight::peers
