#include "realtime/billboards/splats.hpp"

#include "realtime/view.hpp"
#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

/// Leaves the count and the order in `sorted`.
void add_splat_sort(gpu::FrameGraph& graph, std::uint32_t capacity, SortedSplats& sorted) {
  // Each group reads the histograms of all.
  constexpr std::uint32_t most_groups = 128, digit_bits = 8;
  const std::uint32_t groups = std::min(capacity / SORT_DIGITS + 1, most_groups);
  for (std::uint32_t shift = 0; shift < SORT_KEY_BITS; shift += digit_bits) {
    const gpu::BufferId histograms = graph.buffer(sizeof(std::uint32_t) * SORT_DIGITS * groups);
    const gpu::BufferId count = std::exchange(sorted.count, graph.buffer(sizeof(std::uint32_t)));
    const gpu::BufferId keys = std::exchange(sorted.order, graph.buffer(sizeof(uvec2) * capacity));
    const Size dispatch{static_cast<int>(groups), 1};
    graph.compute(shaders::count_digits).read(count, keys).write(histograms).constants(groups, shift).groups(dispatch);
    graph.compute(shaders::scatter_digits)
        .read(count, keys, histograms)
        .write(sorted.count, sorted.order)
        .constants(groups, shift)
        .groups(dispatch);
  }
}

}  // namespace

SortedSplats add_splats(gpu::FrameGraph& graph, const World& world, const Projection& camera, const Media& fog,
                        const LightGrid& grid, gpu::ImageId tile_depths) {
  const std::uint32_t capacity = world.billboards.count;
  const SplatLines lines{
      {tile_depths.size.width, tile_depths.size.height}, grid.cells, (capacity - 1) / SPLATS_IN_QUAD + 1};
  const ivec2 line_counts = lines.tiles + lines.cells;
  SortedSplats sorted{.count = graph.upload(gpu::bytes_of(std::vector{capacity})),
                      .order = graph.buffer(sizeof(uvec2) * capacity),
                      .boxes = graph.buffer(sizeof(uvec4) * capacity),
                      .line_bits = graph.buffer(sizeof(uvec4) * lines.quads * (line_counts.x + line_counts.y)),
                      .splats = graph.buffer(sizeof(uvec4) * QUADS_IN_SPLAT * capacity),
                      .lines = lines};
  const View view = make_view(camera);
  const gpu::BufferId boxes = graph.buffer(sorted.boxes.bytes);
  graph.compute(shaders::project_billboards)
      .variant(0, 0, 0, fog.any, fog.has_volumes)
      .read(world.billboards, world.textures, fog)
      .read("tile_depths", tile_depths)
      .write(sorted.splats, boxes, sorted.order)
      .constants(view, world.billboards.eye_of(camera, camera.origin), grid,
                 vec2(camera.aperture_radius, camera.inverse_focus),
                 static_cast<float>(std::min(camera.far_plane, 1e30)), capacity)
      .cover(capacity);
  add_splat_sort(graph, capacity, sorted);
  graph.compute(shaders::bin_splats)
      .read(sorted.count, sorted.order, boxes)
      .write(sorted.boxes, sorted.line_bits)
      .constants(lines, view.size)
      .cover(capacity);
  return sorted;
}

}  // namespace rushlight::realtime
