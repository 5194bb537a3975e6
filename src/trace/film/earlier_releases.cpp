#include "trace/film/earlier_releases.hpp"

#include <atomic>

#include "optics/bsdf_albedo.h"
#include "trace/camera/camera_rays.hpp"
#include "trace/world/visibility.hpp"

namespace rushlight::trace {
namespace {

/// Whether the rule for faces in one plane decides what some pixels show.
bool shows_coplanar_faces(const World& world, const Projection& projection) {
  std::atomic<std::int64_t> decided = 0;
  for_each_tile(world, projection, [&](Tile& tile) {
    tile.trace_at(vec2(0.5f));
    tile.for_each_pixel([&](int index, std::size_t) {
      Ray unranked = tile.ray(index);
      unranked.heeds &= ~faces_clockwise;
      const Hit ranked = tile.hit(index), nearest = first_surface(world, unranked);
      const bool swapped = ranked && nearest && ranked.primitive != nearest.primitive;
      // A ray through an edge meets two triangles too, but they are of one object and face one way.
      if (swapped && (ranked.primitive.object != nearest.primitive.object ||
                      surface_at(world, unranked, ranked).front != surface_at(world, unranked, nearest).front))
        ++decided;
    });
  });
  constexpr int pixels_for_one = 1000;  // Fewer are where faces cross.
  return decided * pixels_for_one > std::int64_t{projection.size.width} * projection.size.height;
}

/// Whether the limit on the diffuse lobe takes a thousandth of the light of the surfaces in view.
bool shows_limited_diffuse(const World& world, const Projection& projection) {
  // Whole numbers add up to the same in any order.
  constexpr float steps = 1e6f;
  std::atomic<std::int64_t> whole = 0, taken = 0;
  for_each_tile(world, projection, [&](Tile& tile) {
    tile.trace_at(vec2(0.5f));
    tile.for_each_pixel([&](int index, std::size_t) {
      if (!tile.hit(index)) return;
      const optics::Bsdf bsdf = surface_at(world, tile.ray(index), tile.hit(index)).bsdf;
      // That of light from straight above.
      const float weight = fresnel_weight(bsdf, std::sqrt(0.5f + 0.5f * glm::dot(bsdf.normal, bsdf.to_eye)));
      const vec3 unlimited = lobe_tint(bsdf, optics::LOBE_DIFFUSE, weight);
      whole += std::lround(steps * optics::max_component(unlimited));
      taken +=
          std::lround(steps * optics::max_component(unlimited - diffuse_albedo(bsdf, optics::LOBE_DIFFUSE, weight)));
    });
  });
  return 1000 * taken > whole;
}

/// These two change the light everywhere, in view or not.
const char* changed_object(const SceneData& scene) {
  constexpr float least_lossy_roughness = 0.1f;  // A smoother lobe loses less than a thousandth of its light.
  const char* change = nullptr;
  scene.objects.for_each([&](ObjectId, const ObjectRecord& record) {
    const Material& material = scene.material_or_default(record.object.material);
    if (!record.is_drawn() || material.unlit) return;
    if ((material.metallic > 0 || material.transmission > 0) && material.roughness > least_lossy_roughness)
      change = "rough metal or glass";
    if (is_emissive(material) && record.object.cast_shadows == CastShadows::disabled)
      change = "emitters that cast no shadow";
  });
  return change;
}

}  // namespace

const char* change_since(std::uint32_t version, const SceneData& scene, const World& world,
                         const Projection& projection) {
  if (version >= 2) return nullptr;
  if (const char* change = changed_object(scene)) return change;
  if (shows_coplanar_faces(world, projection)) return "faces in one plane";
  return shows_limited_diffuse(world, projection) ? "pale, glossy surfaces" : nullptr;
}

}  // namespace rushlight::trace
