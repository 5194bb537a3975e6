#include "realtime/environment/sky.hpp"

#include <algorithm>

#include "shaders/realtime.hpp"
#include "view/light_source.hpp"

namespace rushlight::realtime {
namespace {

using gpu::Format;

constexpr int cube_side = 256;
constexpr int source_levels = 9;
constexpr int glossy_levels = 6;  // LAST_GLOSSY_LEVEL in cube.glsl.
constexpr int diffuse_side = 32;
constexpr int diffuse_source_level = 4;
constexpr int table_side = 32;

gpu::ImageSpec cube(int side, int levels) {
  return {.format = Format::rgba32f, .size = {side, side}, .levels = levels, .layers = 6, .cube = true};
}

/// The map with its mipmaps, less the bright parts that this level of the glossy cube lacks.
gpu::ImageId add_source_cube(gpu::FrameGraph& graph, gpu::ImageId map, const BrightParts& bright, int level) {
  std::vector<int> first_levels;
  for (const int owner : bright.owners)
    first_levels.push_back(owner == BrightParts::no_owner ? glossy_levels
                                                          : first_level_without(bright.parts[owner].radius));
  const gpu::ImageId source = graph.image(cube(cube_side, source_levels));
  graph.compute(shaders::map_to_cube)
      .variant(level > 0)
      .read(graph.upload(gpu::bytes_of(first_levels)))
      .read("map", map)
      .write("cube", source)
      .constants(bright.cells, bright.ceiling, level)
      .cover(source, 6);
  graph.make_mipmaps(source, 0, 6);
  return source;
}

/// Blur costs contrast and saves noise. It must be enough to leave out the bright parts, or to spread them if they were
/// not sought. The studio is known to have nothing small and bright.
float path_roughness_for(const Environment& environment, std::span<const BrightPart> parts, bool were_sought) {
  constexpr float studio_level = 1.5f, usual_level = 2.5f, level_for_a_sun = 4;
  float level = environment.is_studio ? studio_level : were_sought ? usual_level : level_for_a_sun;
  for (const BrightPart& part : parts) level = std::max(level, static_cast<float>(first_level_without(part.radius)));
  constexpr float past_rounding = 1e-3f;
  return 1 - std::sqrt(1 - level / LAST_GLOSSY_LEVEL) + past_rounding;
}

Sun to_sun(const BrightPart& part, vec3 scale) {
  const WorldLight light{
      .kind = LightKind::directional, .direction = -part.direction, .strength = part.illuminance * scale};
  Sun sun{to_light_source(light), ABSENT};
  sun.source.radius = part.radius;
  return sun;
}

}  // namespace

void SkyFilter::filter(gpu::FrameGraph& graph, const Image& source, Filtered& filtered) {
  if (!filtered.map || graph.import(filtered.map).size != source.size())
    filtered.map = graph.lasting_image({Format::rgba32f, source.size()});
  if (!filtered.glossy) {
    filtered.glossy = graph.lasting_image(cube(cube_side, glossy_levels));
    filtered.diffuse = graph.lasting_image(cube(diffuse_side, 1));
  }
  const gpu::ImageId map = graph.import(filtered.map);
  graph.copy(graph.stage(source.bytes()), map);
  const BrightParts bright = filtered.wants_suns ? find_bright_parts(source) : BrightParts{};
  filtered.parts = bright.parts;
  gpu::ImageId sharp;
  for (int level = 0; level < glossy_levels; ++level) {
    const auto leaves_here = [&](const BrightPart& part) { return first_level_without(part.radius) == level; };
    if (level == 0 || std::ranges::any_of(bright.parts, leaves_here))
      sharp = add_source_cube(graph, map, bright, level);
    const gpu::ImageId glossy = graph.import(filtered.glossy).at_level(level);
    graph.compute(shaders::filter_glossy)
        .read("source", sharp)
        .write("filtered", glossy)
        .constants(level)
        .cover(glossy, 6);
  }
  const gpu::ImageId diffuse = graph.import(filtered.diffuse);
  graph.compute(shaders::filter_diffuse)
      .read("source", sharp.at_level(diffuse_source_level))
      .write("filtered", diffuse)
      .cover(diffuse, 6);
}

const SkyFilter::Filtered& SkyFilter::find(gpu::FrameGraph& graph, const std::shared_ptr<const Image>& source,
                                           bool wants_suns) {
  auto found = std::ranges::find_if(filtered_, [&](const Filtered& known) {
    return known.source.lock() == source && known.wants_suns == wants_suns;
  });
  if (found != filtered_.end()) return *found;
  // A sky whose sun moves is a new map in each frame, which takes over the images of the last.
  found = std::ranges::find_if(filtered_, [](const Filtered& known) { return known.source.expired(); });
  if (found == filtered_.end()) found = filtered_.emplace(found);
  found->source = source;
  found->wants_suns = wants_suns;
  filter(graph, *source, *found);
  return *found;
}

Sky SkyFilter::update(gpu::FrameGraph& graph, const Environment& environment, bool wants_suns) {
  graph.section("environment");
  if (!brdf_table_) {
    brdf_table_ = graph.lasting_image({Format::rgba32f, {table_side, table_side}});
    graph.compute(shaders::brdf_table).write("table", graph.import(brdf_table_)).cover(Size{table_side, table_side});
  }
  const bool has_map = environment.map != nullptr;
  // The studio's boxes are so wide that their shadows differ little from the occlusion of the sky, and cost far more.
  const Filtered filtered = has_map ? find(graph, environment.map, wants_suns && !environment.is_studio) : Filtered{};
  std::erase_if(filtered_, [](const Filtered& known) { return known.source.expired(); });
  std::vector<Sun> suns;
  for (const BrightPart& part : filtered.parts) {
    if (part.illuminance * environment.scale != vec3(0)) suns.push_back(to_sun(part, environment.scale));
  }
  return {.factors = {environment.scale, has_map, path_roughness_for(environment, filtered.parts, wants_suns),
                      environment.backdrop.value_or(vec4(0)), environment.backdrop.has_value()},
          .map = has_map ? graph.import(filtered.map) : graph.placeholder(Format::rgba32f),
          .glossy = has_map ? graph.import(filtered.glossy) : graph.placeholder(Format::rgba32f, true),
          .diffuse = has_map ? graph.import(filtered.diffuse) : graph.placeholder(Format::rgba32f, true),
          .brdf_table = graph.import(brdf_table_),
          .suns = std::move(suns)};
}

}  // namespace rushlight::realtime
