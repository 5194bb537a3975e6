#include "realtime/raster/culling.hpp"

#include <algorithm>
#include <bit>

#include "shaders/realtime.hpp"

namespace rushlight::realtime {

std::size_t max_views(const World& world, std::uint32_t draws) {
  constexpr std::size_t max_draws = 4 << 20;
  return std::bit_floor(std::clamp<std::size_t>(max_draws / std::max(world.ids_with(draws), 1u), 1, MAX_RASTER_VIEWS));
}

Draws add_culling(gpu::FrameGraph& graph, const World& world, Rasterizer rasterizer, std::span<const RasterView> views,
                  const Occlusion& occlusion) {
  const bool sees_backs = (views.front().flags & VIEW_SEES_BACKS) != 0;
  const std::uint32_t special_flags = rasterizer == Rasterizer::compute ? 0
                                      : sees_backs                      ? MASKED
                                                                        : MASKED | DOUBLE_SIDED;
  const std::uint32_t ids = world.ids_with(views.front().draws);
  const std::size_t most_chunks = std::min(ids, ids / CHUNK_SIZE + world.instance_count);
  // The number of shadow maps to redraw varies, and the sizes of buffers had better not.
  const std::size_t room = std::bit_ceil(views.size());

  const gpu::BufferId chunks = graph.work_list(most_chunks * room);
  Draws draws{.rasterizer = rasterizer,
              .views = graph.upload(std::as_bytes(views)),
              .plain = graph.work_list(ids * room),
              .sees_backs = sees_backs,
              .most_meshlets = ids * views.size()};
  if (world.has(special_flags)) draws.special = graph.work_list(ids * room);
  for (const RasterView& view : views) draws.pixels += std::size_t{1} * view.size.x * view.size.y;

  // A buffer that this phase does not touch still needs an address.
  const auto or_unused = [&](gpu::BufferId buffer) { return buffer ? buffer : graph.buffer(0); };
  const gpu::BufferId pyramid = or_unused(occlusion.pyramid);
  // Lavapipe's limit on loops leaves room for one view of a large mesh.
  const std::uint32_t views_per_thread = graph.capabilities().software ? 1 : 4;
  const auto view_count = static_cast<std::uint32_t>(views.size());
  graph.compute(shaders::cull_instances)
      .variant(occlusion.phase)
      .read(world, draws.views, pyramid)
      .write(or_unused(occlusion.instances_seen), chunks)
      .constants(occlusion.camera, occlusion.frame, world.instance_count, view_count, views_per_thread)
      .cover(world.instance_count, static_cast<int>((view_count + views_per_thread - 1) / views_per_thread));
  graph.compute(shaders::cull_meshlets)
      .variant(occlusion.phase, draws.special ? special_flags : 0)
      .read(world, draws.views, pyramid, chunks)
      .write(or_unused(occlusion.meshlets_seen), draws.plain, or_unused(draws.special))
      .constants(occlusion.camera, occlusion.frame)
      .indirect(chunks);
  return draws;
}

}  // namespace rushlight::realtime
