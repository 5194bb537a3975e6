#include "scene/own_light.hpp"

#include <algorithm>

#include "core/checks.hpp"
#include "optics/color.h"
#include "optics/lights.h"

namespace rushlight {
namespace {

/// A point that stands for some of a model's surface.
struct Patch {
  dvec3 position;
  double area;
  double luminance;  ///< That it gives off.
};

/// At a point of a mesh.
double emitted_luminance(const SceneData& scene, const Material& material, const Mesh& mesh,
                         std::span<const std::uint32_t, 3> corners) {
  if (!scene.glows(material)) return 0;
  vec3 emission = to_glm(material.emission);
  const TextureMap& map = material.emission_map;
  if (map.texture && !mesh.uvs[map.uv_set].empty()) {
    vec2 uv(0);
    for (const std::uint32_t corner : corners) uv += to_glm(mesh.uvs[map.uv_set][corner]) / 3.0f;
    const Image& image = scene.textures[map.texture].texture.image;
    const ivec2 size(image.width(), image.height());
    const vec2 place = glm::fract(uv_matrix(map) * vec3(uv, 1));
    const ivec2 texel = glm::all(glm::lessThan(place, vec2(1))) ? ivec2(place * vec2(size)) % size : ivec2(0);
    const std::size_t first = 4 * (static_cast<std::size_t>(texel.y) * size.x + texel.x);
    for (int channel = 0; channel < 3; ++channel)
      emission[channel] *= optics::srgb_to_linear(image.values<std::uint8_t>()[first + channel] / 255.0f);
  }
  return optics::luminance(emission);
}

/// A few for each part, however many triangles and instances it has.
std::vector<Patch> patches_of(const SceneData& scene, const Model& model, std::optional<std::size_t> variant,
                              std::span<const Affine> nodes) {
  constexpr std::size_t most_in_a_part = 32;
  std::vector<Patch> patches;
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    const ModelNode& holder = model.nodes[node];
    if (!holder.mesh || !holder.visible || (holder.instances && holder.instances->empty())) continue;
    const Affine to_model = holder.instances ? nodes[node] * to_affine(holder.instances->front()) : nodes[node];
    for (std::size_t place = 0; place < model.meshes[*holder.mesh].size(); ++place) {
      const ModelPart& part = model.part(*holder.mesh, place, variant);
      const Mesh& mesh = scene.meshes[part.mesh].mesh;
      const std::size_t triangles = mesh.indices.size() / 3, count = std::min(triangles, most_in_a_part);
      for (std::size_t pick = 0; pick < count; ++pick) {
        const auto corners = std::span(mesh.indices).subspan(3 * (pick * triangles / count)).first<3>();
        const auto corner = [&](int index) { return to_model * dvec3(to_glm(mesh.positions[corners[index]])); };
        const double area = glm::length(glm::cross(corner(1) - corner(0), corner(2) - corner(0))) / 2;
        if (!(area > 0)) continue;
        patches.push_back({(corner(0) + corner(1) + corner(2)) / 3.0,
                           area * static_cast<double>(triangles) / static_cast<double>(count),
                           emitted_luminance(scene, scene.material_or_default(part.material), mesh, corners)});
      }
    }
  }
  return patches;
}

/// Picks `count` of them in proportion to a weight. Each gets an equal share of the total.
std::vector<Patch> resample(std::span<const Patch> patches, int count, double (*weight)(const Patch&)) {
  double total = 0, sum = 0;
  for (const Patch& patch : patches) total += weight(patch);
  std::vector<Patch> picked;
  for (const Patch& patch : patches) {
    for (sum += weight(patch);
         std::ssize(picked) < count && sum > total * (static_cast<double>(picked.size()) + 0.5) / count;)
      picked.push_back({patch.position, patch.area * total / (count * weight(patch)), patch.luminance});
  }
  return picked;
}

float median_over(std::span<const Patch> receivers, const std::function<double(dvec3)>& luminance_at) {
  std::vector<double> values;
  for (const Patch& receiver : receivers) values.push_back(luminance_at(receiver.position));
  std::ranges::sort(values);
  return values.empty() ? 0 : static_cast<float>(std::min(max_magnitude, values[values.size() / 2]));
}

/// Lux, on a surface that faces it.
template <class Kind>
double illuminance_from(const Kind& light, const Affine& node, dvec3 point) {
  if constexpr (requires { light.position, light.intensity; }) {
    const vec3 offset = point - node * to_glm(light.position);
    const float distance_squared = std::max(glm::dot(offset, offset), optics::MIN_DISTANCE_SQUARED);
    if constexpr (requires { light.outer_angle; }) {
      const vec3 axis = unit_or_zero(node.linear * dvec3(to_glm(light.direction)));
      if (glm::dot(axis, offset) < std::cos(light.outer_angle) * std::sqrt(distance_squared)) return 0;
    }
    return double{optics::luminance(to_glm(light.color))} * light.intensity *
           optics::range_window(distance_squared, 1 / (light.range * light.range)) / distance_squared;
  }
  return 0;
}

bool has_light(const SceneData& scene, const Copy& copy) {
  const auto shines = [&](LightId light) { return scene.lights[light].world.strength != vec3(0); };
  return std::ranges::any_of(copy.nodes, [&](ObjectId node) {
    return scene.objects.contains(node) && std::ranges::any_of(scene.objects[node].lights, shines);
  });
}

bool has_emitter(const SceneData& scene, const Copy& copy) {
  return std::ranges::any_of(copy.parts, [&](const Copy::Part& part) {
    return scene.objects.contains(part.object) &&
           scene.glows(scene.material_or_default(scene.objects[part.object].object.material));
  });
}

}  // namespace

OwnLight measure_own_light(const SceneData& scene, const Model& model, std::optional<std::size_t> variant) {
  const auto glows = [&](MaterialId id) { return scene.glows(scene.materials[id].material); };
  if (model.lights.empty() && std::ranges::none_of(model.own_materials, glows)) return {};
  std::vector<Affine> nodes;
  for (const ModelNode& node : model.nodes)
    nodes.push_back((node.parent ? nodes[*node.parent] : Affine{}) * to_affine(node.transform));
  constexpr int receiver_count = 63, emitter_count = 256;
  const std::vector<Patch> patches = patches_of(scene, model, variant, nodes);
  const auto receivers = resample(patches, receiver_count, [](const Patch& patch) { return patch.area; });
  const auto emitters =
      resample(patches, emitter_count, [](const Patch& patch) { return patch.area * patch.luminance; });

  OwnLight own;
  for (const auto& [node, light] : model.lights) {
    if (const auto* sun = std::get_if<DirectionalLight>(&light))
      own.from_suns += optics::luminance(to_glm(sun->color)) * sun->intensity / pi;
  }
  own.from_lamps = median_over(receivers, [&](dvec3 point) {
    double lux = 0;
    for (const auto& entry : model.lights)
      lux += std::visit([&](const auto& light) { return illuminance_from(light, nodes[entry.first], point); },
                        entry.second);
    return lux / pi;
  });
  own.from_emitters = median_over(receivers, [&](dvec3 point) {
    // Each is a disc, which on average shows a quarter of its face to a point. No sum of them outshines the brightest.
    double luminance = 0, brightest = 0;
    for (const Patch& emitter : emitters) {
      const dvec3 offset = point - emitter.position;
      luminance += emitter.luminance * emitter.area / (4 * pi * glm::dot(offset, offset) + emitter.area);
      brightest = std::max(brightest, emitter.luminance);
    }
    return std::min(luminance, brightest);
  });
  return own;
}

bool lights_itself(const SceneData& scene) {
  bool by_user = false;
  scene.lights.for_each([&](LightId, const LightRecord& light) { by_user |= !light.is_as_in_model; });
  if (by_user) return true;
  scene.materials.for_each([&](MaterialId, const MaterialRecord& record) {
    by_user |= record.objects > 0 && !record.glows_as_in_model && scene.glows(record.material);
  });
  return by_user || std::ranges::any_of(scene.copies, [&](const auto& entry) {
           const Copy& copy = entry.second;
           return !scene.models[copy.model].model.cameras.empty() &&
                  (has_light(scene, copy) || has_emitter(scene, copy));
         });
}

float luminance_from_models(const SceneData& scene, float light_scale, float emission_scale) {
  double most = 0;
  for (const auto& [index, copy] : scene.copies) {
    const Model& model = scene.models[copy.model].model;
    const OwnLight& own = copy.variant ? *model.variants[*copy.variant].own_light : model.own_light;
    // A lamp keeps its candela as its model grows.
    const double area_scale = std::pow(std::abs(glm::determinant(scene.objects[copy.root].world.linear)), 2.0 / 3);
    if (!(area_scale > 0) || !scene.objects[copy.root].shown) continue;
    const double from_lights = (own.from_suns + own.from_lamps / area_scale) * light_scale;
    const double from_emitters = double{own.from_emitters} * emission_scale;
    most = std::max(most, (from_lights > 0 && has_light(scene, copy) ? from_lights : 0) +
                              (from_emitters > 0 && has_emitter(scene, copy) ? from_emitters : 0));
  }
  return static_cast<float>(std::min(most, max_magnitude));
}

}  // namespace rushlight
