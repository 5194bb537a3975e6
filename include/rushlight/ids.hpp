#pragma once

#include <cstdint>

namespace rushlight {

/// Names something in a scene. The default id names nothing. An id that outlives what it named, or that is
/// given to another scene, is an error: it never names something else.
template <class Tag>
struct Id {
  std::uint32_t index = 0;
  std::uint32_t generation = 0;

  explicit operator bool() const { return generation != 0; }
  bool operator==(const Id&) const = default;
};

using MeshId = Id<struct MeshTag>;
using TextureId = Id<struct TextureTag>;
using MaterialId = Id<struct MaterialTag>;
using ShaderId = Id<struct ShaderTag>;
using ObjectId = Id<struct ObjectTag>;
using LightId = Id<struct LightTag>;
using ProfileId = Id<struct ProfileTag>;
using FogId = Id<struct FogTag>;
using DecalId = Id<struct DecalTag>;
using BillboardsId = Id<struct BillboardsTag>;
using CameraId = Id<struct CameraTag>;
using ModelId = Id<struct ModelTag>;

}  // namespace rushlight
