#include "realtime/shadows/atlas.hpp"

#include "realtime/raster/rasterizers.hpp"
#include "realtime/shadows/records.h"
#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

constexpr int largest_patch = 128;

std::shared_ptr<gpu::Image> make_layer(gpu::FrameGraph& graph, int side, Rasterizer rasterizer) {
  const bool hardware = rasterizer == Rasterizer::hardware;
  std::shared_ptr<gpu::Image> layer =
      graph.lasting_image({.format = hardware ? gpu::Format::depth32 : gpu::Format::r32f_atomic,
                           .size = {side, side},
                           .attachment = hardware});
  graph.clear(graph.import(layer));
  return layer;
}

std::vector<TilePatch> patches_of(std::span<Face* const> faces) {
  std::vector<TilePatch> patches;
  for (const Face* face : faces) {
    const FaceShape& shape = face->shape();
    const auto [corner, side] = face->tile;
    TilePatch patch{.side = std::min(side, largest_patch),
                    .rim_depth = shape.orthographic ? 0 : static_cast<float>(shape.near_plane / shape.reach),
                    .tile_center = corner + side / 2,
                    .slope_per_texel = shape.orthographic ? 0 : static_cast<float>(2 * shape.half_width / side)};
    for (int y = 0; y < side; y += largest_patch) {
      for (int x = 0; x < side; x += largest_patch) {
        patch.corner = corner + ivec2(x, y);
        patches.push_back(patch);
      }
    }
  }
  return patches;
}

/// Calls `draw` with what some of the faces see, until all are done. `shrink` divides their tiles.
void for_each_batch(gpu::FrameGraph& graph, const World& world, Rasterizer rasterizer, std::span<Face* const> faces,
                    std::uint32_t casters, int shrink, const std::function<void(const Draws&)>& draw) {
  if (!world.has(casters)) return;
  std::vector<RasterView> views;
  for (const Face* face : faces) {
    views.push_back(face->raster_view({face->tile.corner / shrink, face->tile.side / shrink}, casters));
    if (views.size() < max_views(world, casters) && face != faces.back()) continue;
    draw(add_culling(graph, world, rasterizer, views));
    views.clear();
  }
}

}  // namespace

Atlas::Atlas(gpu::FrameGraph& graph, int atlas_side, Rasterizer chosen)
    : side(atlas_side), rasterizer(chosen), statics(make_layer(graph, side, rasterizer)), depths(statics) {}

void Atlas::redraw(gpu::FrameGraph& graph, const World& world, std::span<Face* const> faces) {
  const bool depths_are_new = world.has(DYNAMIC_CASTER) && depths == statics;
  if (depths_are_new) depths = make_layer(graph, side, rasterizer);
  if (!world.has(TINT_CASTER)) tints.reset();
  const bool tints_are_new = world.has(TINT_CASTER) && !tints;
  if (tints_are_new) tints = graph.lasting_buffer(sizeof(uvec2) * (side / 2) * (side / 2));

  std::vector<Face*> static_faces, dynamic_faces, tint_faces;
  for (Face* face : faces) {
    if (depths_are_new) face->stale |= DYNAMIC_CASTER;
    if (tints_are_new) face->stale |= TINT_CASTER;
    const std::uint32_t stale = face->wanted_side > 0 ? std::exchange(face->stale, 0) : 0;
    // The other two layers are drawn over the static one.
    if (stale & STATIC_CASTER) static_faces.push_back(face);
    if ((stale & (STATIC_CASTER | DYNAMIC_CASTER)) && depths != statics) dynamic_faces.push_back(face);
    if ((stale & (STATIC_CASTER | TINT_CASTER)) && tints) tint_faces.push_back(face);
    const bool drew_dynamic = (stale & (STATIC_CASTER | DYNAMIC_CASTER)) && world.has(DYNAMIC_CASTER);
    face->redrawn = (stale & STATIC_CASTER ? 1 : 0) | (drew_dynamic ? 2 : 0);
  }
  if (!static_faces.empty()) redraw_layer(graph, world, static_faces, STATIC_CASTER);
  if (!dynamic_faces.empty()) redraw_layer(graph, world, dynamic_faces, DYNAMIC_CASTER);
  if (!tint_faces.empty()) redraw_tints(graph, world, tint_faces);
}

void Atlas::redraw_layer(gpu::FrameGraph& graph, const World& world, std::span<Face* const> faces,
                         std::uint32_t casters) const {
  const bool over_statics = casters == DYNAMIC_CASTER;
  const gpu::ImageId target = graph.import(over_statics ? depths : statics);
  const gpu::ImageId source = over_statics ? graph.import(statics) : graph.placeholder(gpu::Format::r32f);
  const std::vector<TilePatch> patches = patches_of(faces);
  const gpu::BufferId list = graph.upload(gpu::bytes_of(patches));
  const auto count = static_cast<int>(patches.size());
  if (rasterizer == Rasterizer::compute) {
    graph.compute(shaders::reset_tiles)
        .variant(over_statics)
        .read(list)
        .read("statics", source)
        .write("depths", target)
        .groups({count, 1}, 4);
  } else {
    graph
        .raster(shaders::reset_tiles_vert, shaders::reset_tiles_frag,
                {.depth = target, .depth_test = gpu::DepthTest::always})
        .variant(over_statics)
        .read(list)
        .read("statics", source)
        .constants(side)
        .draw(6, count);
  }
  for_each_batch(graph, world, rasterizer, faces, casters, 1, [&](const Draws& draws) {
    if (rasterizer == Rasterizer::compute) {
      add_compute_raster(graph, world, draws, shaders::shadow_raster,
                         [&](gpu::Pass& pass) { pass.write("depths", target); });
    } else {
      add_hardware_raster(graph, world, draws, shaders::shadow_frag, {.depth = target});
    }
  });
}

void Atlas::redraw_tints(gpu::FrameGraph& graph, const World& world, std::span<Face* const> faces) const {
  const gpu::BufferId target = graph.import(tints);
  const std::vector<TilePatch> patches = patches_of(faces);
  const gpu::BufferId list = graph.upload(gpu::bytes_of(patches));
  graph.compute(shaders::clear_tints)
      .read(list)
      .write(target)
      .constants(side / 2)
      .groups({static_cast<int>(patches.size()), 1});
  const auto declare = [&](gpu::Pass& pass) { pass.write(target).read("opaque_depths", graph.import(statics)); };
  for_each_batch(graph, world, rasterizer, faces, TINT_CASTER, 2, [&](const Draws& draws) {
    if (rasterizer == Rasterizer::compute) {
      add_compute_raster(graph, world, draws, shaders::tint_raster, declare);
    } else {
      add_hardware_raster(graph, world, draws, shaders::tint_frag, {.size = {side / 2, side / 2}}, declare);
    }
  });
}

}  // namespace rushlight::realtime
