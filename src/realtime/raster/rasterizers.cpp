#include "realtime/raster/rasterizers.hpp"

#include <algorithm>
#include <bit>

#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

double nanoseconds_to_draw(const Draws& draws) {
  constexpr double per_meshlet = 1.5, per_pixel = 0.05;
  return per_meshlet * static_cast<double>(draws.most_meshlets) + per_pixel * static_cast<double>(draws.pixels);
}

}  // namespace

void add_compute_raster(gpu::FrameGraph& graph, const World& world, const Draws& draws, const gpu::Shader& shader,
                        const DeclareOutput& declare) {
  constexpr std::size_t large_triangle_bytes = 48;
  // Room for large triangles some 16 deep. What does not fit is drawn by the thread that found it. One less than a
  // power of two leaves room for the headers.
  const auto capacity =
      static_cast<std::uint32_t>(std::clamp<std::size_t>(std::bit_ceil(draws.pixels) / 8, 1 << 16, 1 << 19)) - 1;
  const std::array<std::uint32_t, 4> header{0, capacity, 4 * capacity};
  const gpu::BufferId triangles = graph.buffer(sizeof header + capacity * large_triangle_bytes);
  const gpu::BufferId runs = graph.work_list(header[2]);
  graph.update(triangles, std::as_bytes(std::span(header)));

  for (const bool draws_queue : {false, true}) {
    gpu::Pass& pass = graph.compute(shader).variant(world.texture_pools, world.has(MASKED), draws_queue);
    declare(pass.read(world, draws.views, draws.plain).write(triangles, runs));
    pass.cost(nanoseconds_to_draw(draws) / 2).indirect(draws_queue ? runs : draws.plain);
  }
}

void add_hardware_raster(gpu::FrameGraph& graph, const World& world, const Draws& draws, const gpu::Shader& fragment,
                         gpu::Target target, const DeclareOutput& declare) {
  constexpr std::size_t list_count_offset = 12;
  const Size size = target.depth ? target.depth.size : target.size;
  for (const bool special : {false, true}) {
    const gpu::BufferId list = special ? draws.special : draws.plain;
    if (!list) continue;
    const std::array<int, 6> words{3 * MESHLET_SIZE, 0, 0, 0, size.width, size.height};
    const gpu::BufferId command = graph.buffer(sizeof words);
    graph.update(command, std::as_bytes(std::span(words)));
    graph.copy(list.part(list_count_offset, sizeof(int)), command.part(sizeof(int), sizeof(int)));

    target.cull_back_faces = !special && !draws.sees_backs;
    gpu::Pass& pass = graph.raster(shaders::meshlet_vert, fragment, target);
    pass.variant(special ? world.texture_pools : 0, special, draws.sees_backs).read(world, draws.views, list, command);
    if (declare) declare(pass);
    pass.cost(nanoseconds_to_draw(draws)).indirect(command);
    target.clear = false;
  }
}

void add_draw_order(gpu::FrameGraph& graph, const World& world, const Draws& draws) {
  constexpr std::size_t block_words = 256;
  const auto blocks = static_cast<std::uint32_t>(world.id_count / (32 * block_words) + 1);
  for (const gpu::BufferId list : {draws.plain, draws.special}) {
    if (!list) continue;
    const gpu::BufferId marks = graph.buffer(blocks * (block_words + 1) * sizeof(std::uint32_t));
    graph.fill(marks);
    graph.compute(shaders::mark_draws).read(world, list).write(marks).constants(blocks).cover(world.id_count);
    graph.compute(shaders::place_draws).read(world, marks).write(list).constants(blocks).cover(blocks * block_words);
  }
}

Rasterizer choose_rasterizer(const gpu::Capabilities& device, Rasterizer setting) {
  if (setting == Rasterizer::compute && !device.atomics_64) {
    fail(ErrorCode::no_device, "rasterizer=compute needs 64-bit atomics, which {} lacks; use rasterizer=hardware",
         device.name);
  }
  if (setting != Rasterizer::automatic) return setting;
  return device.weak_rasterizer && device.atomics_64 ? Rasterizer::compute : Rasterizer::hardware;
}

}  // namespace rushlight::realtime
