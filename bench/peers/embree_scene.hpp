#pragma once

#include <embree3/rtcore.h>

#include "scene/scene_data.hpp"
#include "trace/bvh/traverse.hpp"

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

  trace::Hit nearest_hit(const trace::Ray& ray) const;
  bool is_blocked(const trace::Ray& ray) const;
  /// In four packets of 4x4.
  void nearest_hits(const trace::Packet& packet, trace::PacketHits& hits) const;

 private:
  RTCDevice device_;
  RTCScene scene_ = nullptr;
  std::vector<std::pair<std::uint32_t, RTCGeometry>> geometries_;
};

/// For rays that heed no traits.
struct NoFilter final : trace::HitFilter {
  bool stops(const trace::Ray&, const trace::Hit&) override { return true; }
};

}  // namespace rushlight::peers
