#include "realtime/surfaces/surfaces.hpp"

#include "realtime/clusters/seen_lamps.hpp"
#include "realtime/surfaces/records.h"
#include "shaders/realtime.hpp"

namespace rushlight::realtime {

using gpu::Format;

Surfaces add_surfaces(gpu::FrameGraph& graph, const World& world, const Visibility& visibility, const View& view,
                      const View& before, bool is_jittered, float emission_scale) {
  graph.section("surfaces");
  const Size size = visibility.size;
  const gpu::ImageSpec side_image{.format = Format::rg32u,
                                  .size = world.has(EXTRA_LAYERS) ? size : Size{1, 1},
                                  .layers = world.has(RARE_LAYERS) ? RARE_LAYER_TEXELS : 1};
  const Surfaces surfaces{.view = view,
                          .depths = graph.image(Format::r32f, size),
                          .materials = graph.image(Format::rgba32u, size),
                          .face_normals = graph.image(Format::r32u, size),
                          .extra_layers = graph.image(side_image),
                          .ray_offsets = graph.image(Format::r32u, size),
                          .light = graph.image(Format::rgba32f, size),
                          .motion = {before, graph.image(Format::rgba16f, size), graph.image(Format::r32u, size)},
                          .has_rare_layers = world.has(RARE_LAYERS)};
  graph.compute(shaders::surfaces)
      .variant(world.texture_pools, is_jittered)
      .on_demand(2, {surfaces.motion.vectors, surfaces.motion.instances})
      .read(world, visibility)
      .write("depths", surfaces.depths)
      .write("materials", surfaces.materials)
      .write("face_normals", surfaces.face_normals)
      .write("ray_offsets", surfaces.ray_offsets)
      .write("extra_layers", surfaces.extra_layers)
      .write("light", surfaces.light)
      .write("motions", surfaces.motion.vectors)
      .write("instances", surfaces.motion.instances)
      .constants(view, before, world.frame, emission_scale)
      .cover(size);
  return surfaces;
}

Labels add_labels(gpu::FrameGraph& graph, const World& world, const Visibility& visibility,
                  std::span<const LabelView> views) {
  graph.section("labels");
  const auto layers = static_cast<int>(views.size());
  const auto image = [&](Format format) {
    return graph.image({.format = format, .size = visibility.size, .layers = layers});
  };
  const Labels labels{image(Format::r32f),    image(Format::rgba32f), image(Format::r32u),
                      image(Format::rgba32f), image(Format::r32u),    image(Format::rg32f)};
  graph.compute(shaders::labels)
      .variant(world.texture_pools)
      .read(world, visibility, graph.upload(std::as_bytes(views)))
      .write(labels)
      .constants(world.frame)
      .cover(visibility.size, layers);
  return labels;
}

void add_lamp_labels(gpu::FrameGraph& graph, const Labels& labels, const Lights& lights, const LabelView& view,
                     int layer) {
  if (!lights.has_areas()) return;
  graph.section("labels");
  const SeenLamps seen = add_seen_lamps(graph, lights, view.now);
  graph.compute(shaders::lamp_labels)
      .read(lights, seen)
      .write(labels)
      .constants(view.now, view.before, seen.count, layer)
      .cover(labels.id.size);
}

}  // namespace rushlight::realtime
