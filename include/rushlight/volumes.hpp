#pragma once

#include <variant>
#include <vector>

#include "rushlight/ids.hpp"
#include "rushlight/mesh.hpp"

// What lies in a region of a scene. Hidden objects and lights, and objects with no mesh, lie nowhere.
namespace rushlight {

class Scene;

/// The smallest convex shape round 1 to 64 points, such as the corners of a view frustum.
struct ConvexHull {
  std::vector<Vec3> points;
};

struct Volume {
  std::variant<Box, Sphere, Cone, ConvexHull> shape;  ///< Exact: segments do not matter.
  Transform transform;                                ///< In the parent's space.
  ObjectId parent;
};

/// A volume filled with fog or a murky fluid, for Scene::add(). It adds to the fog of the settings, and to others.
struct Fog {
  Volume volume;
  float density = 0.1f;   ///< Extinction per metre.
  Color albedo{1, 1, 1};  ///< The share of extinction that is scattering.
  float anisotropy = 0;   ///< Henyey-Greenstein g, from -0.99 to 0.99.
  /// The share of the way from the surface to the centre over which the density rises smoothly from 0. At most 1.
  float softness = 0;
};

/// The objects that overlap a volume, by index. An object counts as the box round its mesh, which turns with it.
RUSHLIGHT_API std::vector<ObjectId> objects_in(const Scene& scene, const Volume& volume);

/// The lights whose range and cone overlap a volume, by index. Shadows do not count, nor do lights on the camera.
RUSHLIGHT_API std::vector<LightId> lights_in(const Scene& scene, const Volume& volume);

/// The share of an object's own volume, from 0 to 1, that lies in a body of fluid; good to about 0.01. It follows
/// the mesh in its pose if that is closed, and the box round it if not.
RUSHLIGHT_API float submerged_share(const Scene& scene, ObjectId object, const Volume& fluid);

struct TriggerEvents {
  std::vector<ObjectId> entered;
  std::vector<ObjectId> left;  ///< With those that were hidden or removed while inside.
};

/// A volume that remembers what was in it.
class RUSHLIGHT_API Trigger {
 public:
  explicit Trigger(Volume volume) : volume(std::move(volume)) {}

  /// What changed since the last call; at the first, all that is inside has entered. An object that passes right
  /// through between two calls is not seen.
  TriggerEvents update(const Scene& scene);
  /// As of the last update.
  const std::vector<ObjectId>& inside() const { return inside_; }

  Volume volume;  ///< Change it at any time.

 private:
  std::vector<ObjectId> inside_;
};

}  // namespace rushlight
