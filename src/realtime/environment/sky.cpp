#include "realtime/environment/sky.hpp"

#include <algorithm>
#include <bit>

#include "shaders/realtime.hpp"
#include "view/light_source.hpp"

namespace rushlight::realtime {
namespace {

using gpu::Format;

constexpr int glossy_levels = 6;  // LAST_GLOSSY_LEVEL in cube.glsl.
constexpr int diffuse_source_level = 4;
constexpr int table_side = 32;

struct FilterSizes {
  int cube_side, diffuse_side;
  std::uint32_t most_samples;
};

constexpr FilterSizes sizes_for_maps{256, 32, 1024};
/// It is smooth, and may be filtered in every frame.
constexpr FilterSizes sizes_for_clear_sky{128, 16, 64};

gpu::ImageSpec cube(int side, int levels) {
  return {.format = Format::rgba32f, .size = {side, side}, .levels = levels, .layers = 6, .cube = true};
}

/// The map with its mipmaps, less the bright parts that this level of the glossy cube lacks.
gpu::ImageId add_source_cube(gpu::FrameGraph& graph, gpu::ImageId map, const BrightParts& bright, int level, int side) {
  std::vector<int> first_levels;
  for (const int owner : bright.owners)
    first_levels.push_back(owner == BrightParts::no_owner ? glossy_levels
                                                          : first_level_without(bright.parts[owner].radius));
  const gpu::ImageId source = graph.image(cube(side, std::countr_zero(static_cast<unsigned>(side)) + 1));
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
  float level = environment.is_studio                  ? studio_level
                : were_sought || environment.clear_sky ? usual_level
                                                       : level_for_a_sun;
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

void paint_clear_sky(gpu::FrameGraph& graph, const ClearSky& sky, gpu::ImageId map) {
  graph.compute(shaders::paint_sky)
      .read(graph.upload(gpu::bytes_of(sky.lights)))
      .write("map", map)
      .constants(sky.base, static_cast<std::uint32_t>(sky.lights.size()))
      .cover(map);
}

}  // namespace

void SkyFilter::filter(gpu::FrameGraph& graph, const Environment& environment, Filtered& filtered) {
  const ClearSky* clear_sky = environment.clear_sky.get();
  const Size size = clear_sky ? clear_sky->map_size() : environment.map->size();
  const auto [cube_side, diffuse_side, most_samples] = clear_sky ? sizes_for_clear_sky : sizes_for_maps;
  if (!filtered.map || graph.import(filtered.map).size != size)
    filtered.map = graph.lasting_image({Format::rgba32f, size});
  if (!filtered.glossy || graph.import(filtered.glossy).size.width != cube_side) {
    filtered.glossy = graph.lasting_image(cube(cube_side, glossy_levels));
    filtered.diffuse = graph.lasting_image(cube(diffuse_side, 1));
  }
  const gpu::ImageId map = graph.import(filtered.map);
  if (clear_sky) {
    paint_clear_sky(graph, *clear_sky, map);
  } else {
    graph.copy(graph.stage(environment.map->bytes()), map);
  }
  const BrightParts bright = filtered.wants_suns ? find_bright_parts(*environment.map) : BrightParts{};
  filtered.parts = bright.parts;
  gpu::ImageId sharp;
  for (int level = 0; level < glossy_levels; ++level) {
    const auto leaves_here = [&](const BrightPart& part) { return first_level_without(part.radius) == level; };
    if (level == 0 || std::ranges::any_of(bright.parts, leaves_here))
      sharp = add_source_cube(graph, map, bright, level, cube_side);
    const gpu::ImageId glossy = graph.import(filtered.glossy).at_level(level);
    graph.compute(shaders::filter_glossy)
        .read("source", sharp)
        .write("filtered", glossy)
        .constants(level, most_samples)
        .cover(glossy, 6);
  }
  const gpu::ImageId diffuse = graph.import(filtered.diffuse);
  graph.compute(shaders::filter_diffuse)
      .read("source", sharp.at_level(diffuse_source_level))
      .write("filtered", diffuse)
      .cover(diffuse, 6);
}

const SkyFilter::Filtered& SkyFilter::find(gpu::FrameGraph& graph, const Environment& environment, bool wants_suns) {
  std::shared_ptr<const void> source = environment.map;
  if (environment.clear_sky) source = environment.clear_sky;
  auto found = std::ranges::find_if(filtered_, [&](const Filtered& known) {
    return known.source.lock() == source && known.wants_suns == wants_suns;
  });
  if (found != filtered_.end()) return *found;
  // A sky whose sun moves is a new map in each frame, which takes over the images of the last.
  found = std::ranges::find_if(filtered_, [](const Filtered& known) { return known.source.expired(); });
  if (found == filtered_.end()) found = filtered_.emplace(found);
  found->source = source;
  found->wants_suns = wants_suns;
  filter(graph, environment, *found);
  return *found;
}

Sky SkyFilter::update(gpu::FrameGraph& graph, const Environment& environment, bool wants_suns) {
  graph.section("environment");
  if (!brdf_table_) {
    brdf_table_ = graph.lasting_image({Format::rgba32f, {table_side, table_side}});
    graph.compute(shaders::brdf_table).write("table", graph.import(brdf_table_)).cover(Size{table_side, table_side});
  }
  const bool has_map = environment.map || environment.clear_sky;
  // The studio's boxes are so wide that their shadows differ little from the occlusion of the sky, and cost far more.
  // A clear sky has no small, bright parts either.
  const bool seeks_suns = wants_suns && !environment.is_studio && !environment.clear_sky;
  const Filtered filtered = has_map ? find(graph, environment, seeks_suns) : Filtered{};
  std::erase_if(filtered_, [](const Filtered& known) { return known.source.expired(); });
  std::vector<Sun> suns;
  for (const BrightPart& part : filtered.parts) {
    if (part.illuminance * environment.scale != vec3(0)) suns.push_back(to_sun(part, environment.scale));
  }
  return {.factors = {environment.scale, has_map, path_roughness_for(environment, filtered.parts, wants_suns),
                      environment.backdrop.value_or(vec4(0)), environment.backdrop.has_value(),
                      environment.is_metered(), environment.discs()},
          .map = has_map ? graph.import(filtered.map) : graph.placeholder(Format::rgba32f),
          .glossy = has_map ? graph.import(filtered.glossy) : graph.placeholder(Format::rgba32f, true),
          .diffuse = has_map ? graph.import(filtered.diffuse) : graph.placeholder(Format::rgba32f, true),
          .brdf_table = graph.import(brdf_table_),
          .suns = std::move(suns)};
}

}  // namespace rushlight::realtime
