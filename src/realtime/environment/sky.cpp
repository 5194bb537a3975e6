#include "realtime/environment/sky.hpp"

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

void SkyFilter::filter(gpu::FrameGraph& graph) {
  if (!map_ || graph.import(map_).size != source_->size())
    map_ = graph.lasting_image({Format::rgba32f, source_->size()});
  if (!glossy_) {
    glossy_ = graph.lasting_image(cube(cube_side, glossy_levels));
    diffuse_ = graph.lasting_image(cube(diffuse_side, 1));
  }
  const gpu::ImageId map = graph.import(map_);
  const gpu::ImageId sharp = graph.image(cube(cube_side, source_levels));
  graph.copy(graph.stage(source_->bytes()), map);
  graph.compute(shaders::map_to_cube).read(map).write(sharp).cover(sharp, 6);
  graph.make_mipmaps(sharp, 0, 6);
  for (int level = 0; level < glossy_levels; ++level) {
    const gpu::ImageId glossy = graph.import(glossy_).at_level(level);
    graph.compute(shaders::filter_glossy).read(sharp).write(glossy).constants(level).cover(glossy, 6);
  }
  const gpu::ImageId diffuse = graph.import(diffuse_);
  graph.compute(shaders::filter_diffuse).read(sharp.at_level(diffuse_source_level)).write(diffuse).cover(diffuse, 6);
}

Sky SkyFilter::follow(gpu::FrameGraph& graph, const Environment& environment) {
  graph.section("environment");
  if (!brdf_table_) {
    brdf_table_ = graph.lasting_image({Format::rgba32f, {table_side, table_side}});
    graph.compute(shaders::brdf_table).write(graph.import(brdf_table_)).cover(Size{table_side, table_side});
  }
  const bool has_map = environment.map != nullptr;
  if (has_map && std::exchange(source_, environment.map) != environment.map) filter(graph);
  return {
      .factors = {environment.scale, has_map, environment.backdrop.value_or(vec4(0)), environment.backdrop.has_value()},
      .map = has_map ? graph.import(map_) : graph.placeholder(Format::rgba32f),
      .glossy = has_map ? graph.import(glossy_) : graph.placeholder(Format::rgba32f, true),
      .diffuse = has_map ? graph.import(diffuse_) : graph.placeholder(Format::rgba32f, true),
      .brdf_table = graph.import(brdf_table_)};
}

}  // namespace rushlight::realtime
