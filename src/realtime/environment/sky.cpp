#include "realtime/environment/sky.hpp"

#include <algorithm>

#include "shaders/realtime.hpp"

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

}  // namespace

void SkyFilter::filter(gpu::FrameGraph& graph, const Image& source, Filtered& filtered) {
  if (!filtered.map || graph.import(filtered.map).size != source.size())
    filtered.map = graph.lasting_image({Format::rgba32f, source.size()});
  if (!filtered.glossy) {
    filtered.glossy = graph.lasting_image(cube(cube_side, glossy_levels));
    filtered.diffuse = graph.lasting_image(cube(diffuse_side, 1));
  }
  const gpu::ImageId map = graph.import(filtered.map);
  const gpu::ImageId sharp = graph.image(cube(cube_side, source_levels));
  graph.copy(graph.stage(source.bytes()), map);
  graph.compute(shaders::map_to_cube).read("map", map).write("cube", sharp).cover(sharp, 6);
  graph.make_mipmaps(sharp, 0, 6);
  for (int level = 0; level < glossy_levels; ++level) {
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

const SkyFilter::Filtered& SkyFilter::find(gpu::FrameGraph& graph, const std::shared_ptr<const Image>& source) {
  auto found = std::ranges::find(filtered_, source, [](const Filtered& known) { return known.source.lock(); });
  if (found != filtered_.end()) return *found;
  // A sky whose sun moves is a new map in each frame, which takes over the images of the last.
  found = std::ranges::find_if(filtered_, [](const Filtered& known) { return known.source.expired(); });
  if (found == filtered_.end()) found = filtered_.emplace(found);
  found->source = source;
  filter(graph, *source, *found);
  return *found;
}

Sky SkyFilter::update(gpu::FrameGraph& graph, const Environment& environment) {
  graph.section("environment");
  if (!brdf_table_) {
    brdf_table_ = graph.lasting_image({Format::rgba32f, {table_side, table_side}});
    graph.compute(shaders::brdf_table).write("table", graph.import(brdf_table_)).cover(Size{table_side, table_side});
  }
  const bool has_map = environment.map != nullptr;
  const Filtered filtered = has_map ? find(graph, environment.map) : Filtered{};
  std::erase_if(filtered_, [](const Filtered& known) { return known.source.expired(); });
  return {
      .factors = {environment.scale, has_map, environment.backdrop.value_or(vec4(0)), environment.backdrop.has_value()},
      .map = has_map ? graph.import(filtered.map) : graph.placeholder(Format::rgba32f),
      .glossy = has_map ? graph.import(filtered.glossy) : graph.placeholder(Format::rgba32f, true),
      .diffuse = has_map ? graph.import(filtered.diffuse) : graph.placeholder(Format::rgba32f, true),
      .brdf_table = graph.import(brdf_table_)};
}

}  // namespace rushlight::realtime
