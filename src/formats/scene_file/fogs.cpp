// A scene file's local fogs.
#include "formats/scene_file/parts.hpp"

namespace rushlight::scene_file {

Fog read_fog(Fields& fields) {
  const std::array<decltype(Volume::shape), 4> shapes{Box{}, Sphere{}, Cone{}, ConvexHull{}};
  Fog fog{{shapes[fields["shape"].choice({"box", "sphere", "cone", "hull"})], read_transform(fields)}};
  std::visit(
      [&](auto& shape) {
        if constexpr (requires { shape.size; }) fields.take("size", shape.size);
        if constexpr (requires { shape.radius; }) fields.take("radius", shape.radius);
        if constexpr (requires { shape.height; }) fields.take("height", shape.height);
        if constexpr (requires { shape.points; }) {
          for (const Json& point : fields["points"].items()) read(point, shape.points.emplace_back());
        }
      },
      fog.volume.shape);
  fields.take("density", fog.density);
  fields.take("albedo", fog.albedo);
  fields.take("anisotropy", fog.anisotropy);
  fields.take("softness", fog.softness);
  return fog;
}

}  // namespace rushlight::scene_file
