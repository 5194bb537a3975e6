#include "realtime/surfaces/surfaces.hpp"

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
  const gpu::ImageId object_layers = graph.image(Format::r32u, world.has_masked_lights ? size : Size{1, 1});
  const Surfaces surfaces{.view = view,
                          .depths = graph.image(Format::r32f, size),
                          .materials = graph.image(Format::rgba32u, size),
                          .face_normals = graph.image(Format::r32u, size),
                          .extra_layers = graph.image(side_image),
                          .object_layers = world.has_masked_lights ? object_layers : graph.placeholder(Format::r32u),
                          .ray_offsets = graph.image(Format::r32u, size),
                          .light = graph.image(Format::rgba32f, size),
                          .motion = {before, graph.image(Format::rgba16f, size), graph.image(Format::r32u, size)},
                          .has_rare_layers = world.has(RARE_LAYERS)};
  graph.compute(shaders::surfaces)
      .variant_at(decals_variant, world.decals.any)
      .variant(world.texture_pools, is_jittered)
      .on_demand(2, {surfaces.motion.vectors, surfaces.motion.instances})
      .read(world, visibility)
      .write("depths", surfaces.depths)
      .write("materials", surfaces.materials)
      .write("face_normals", surfaces.face_normals)
      .write("ray_offsets", surfaces.ray_offsets)
      .write("extra_layers", surfaces.extra_layers)
      .write("object_layers", object_layers)
      .write("light", surfaces.light)
      .write("motions", surfaces.motion.vectors)
      .write("instances", surfaces.motion.instances)
      .constants(view, before, world.frame, emission_scale, std::uint32_t{world.has_masked_lights})
      .cover(size);
  return surfaces;
}

}  // namespace rushlight::realtime
