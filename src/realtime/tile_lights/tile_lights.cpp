#include "realtime/tile_lights/tile_lights.hpp"

#include "realtime/tile_lights/records.h"
#include "shaders/realtime.hpp"

namespace rushlight::realtime {

gpu::BufferId add_empty_spans(gpu::FrameGraph& graph, Size size) {
  const ivec2 blocks = BLOCKS_IN_TILE * tile_counts({size.width, size.height});
  const gpu::BufferId spans = graph.buffer(sizeof(uvec2) * blocks.x * blocks.y);
  graph.fill(spans);
  return spans;
}

gpu::BufferId TileLights::cut(vec2 span) const {
  const gpu::BufferId tiles = make_tiles();
  add_cut(tiles, fog_.media, span, {}, view_);
  return tiles;
}

void TileLights::learn(const char* name, gpu::BufferId spans, const View& before, Timeline timeline, int passes,
                       const std::function<void(gpu::BufferId, int)>& sample) const {
  const gpu::BufferId last = make_tiles();
  // Without lamps there is nothing to learn, and no shader reads the tiles.
  if (tree_.leaves == 0) {
    graph_.fill(last);
    for (int pass = 0; pass < passes; ++pass) sample(last, pass);
    return;
  }
  const ivec2 counts = tile_counts(view_.size);
  gpu::BufferId past = graph_.previous(name, last, {counts.x, counts.y});
  if (timeline.starts_afresh) past = {};
  for (int pass = past ? 0 : -1; pass < passes; ++pass) {
    const gpu::BufferId tiles = pass + 1 == passes ? last : make_tiles();
    add_cut(tiles, spans, vec2(0), past, pass == 0 && !timeline.is_still ? before : view_);
    sample(tiles, pass);
    past = tiles;
  }
}

gpu::BufferId TileLights::make_tiles() const {
  const ivec2 counts = tile_counts(view_.size);
  return graph_.buffer(sizeof(LightTile) * counts.x * counts.y);
}

void TileLights::add_cut(gpu::BufferId tiles, gpu::BufferId spans, vec2 common_span, gpu::BufferId past,
                         const View& before) const {
  constexpr double nanoseconds_per_tile = 100;
  const ivec2 counts = tile_counts(view_.size);
  graph_.compute(shaders::cut_tiles)
      .pace(gpu::Pace::straggles)
      .read(tree_, fog_, spans, past ? past : spans)
      .write(tiles)
      .constants(view_, before, common_span, std::uint32_t{static_cast<bool>(past)})
      .cost(nanoseconds_per_tile / TILE_ENTRIES)
      .groups({counts.x, counts.y});
}

}  // namespace rushlight::realtime
