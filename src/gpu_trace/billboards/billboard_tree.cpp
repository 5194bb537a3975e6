#include "gpu_trace/billboards/billboard_tree.hpp"

#include <algorithm>
#include <bit>

namespace rushlight::gpu_trace {
namespace {

/// Holds a billboard, whichever way it faces.
struct BillboardBall {
  vec3 center;
  float radius;
  std::uint32_t number;
};

/// Each leaf has BILLBOARDS_IN_LEAF of them, until they run out. A box is two vectors.
void split_billboards(std::span<BillboardBall> balls, std::uint32_t node, std::size_t room, std::vector<vec4>& boxes) {
  constexpr float rounding_margin = 1e-6f;
  vec3 low(std::numeric_limits<float>::max()), high = -low;
  for (const BillboardBall& ball : balls) {
    const vec3 reach = ball.radius + rounding_margin * glm::abs(ball.center);
    low = glm::min(low, ball.center - reach);
    high = glm::max(high, ball.center + reach);
  }
  boxes[2 * node] = vec4(low, balls.size());
  boxes[2 * node + 1] = vec4(high, 0);
  if (room == BILLBOARDS_IN_LEAF || balls.empty()) return;
  const vec3 size = high - low;
  const int axis = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
  const std::size_t first_half = std::min(room / 2, balls.size());
  std::ranges::nth_element(balls, balls.begin() + static_cast<std::ptrdiff_t>(first_half), {},
                           [axis](const BillboardBall& ball) { return ball.center[axis]; });
  split_billboards(balls.first(first_half), 2 * node, room / 2, boxes);
  split_billboards(balls.subspan(first_half), 2 * node + 1, room / 2, boxes);
}

}  // namespace

void BillboardTree::build(gpu::FrameGraph& graph, const SceneData& scene) {
  std::vector<BillboardBall> balls;
  has_additive_ = false;
  scene.billboards.for_each([&](BillboardsId, const BillboardsRecord& record) {
    const BillboardValues& values = *record.values;
    if (balls.empty()) origin_ = values.origin;
    has_additive_ |= record.billboards.additive;
    const auto sizes = values.of(BillboardValues::sizes), stretches = values.of(BillboardValues::stretches);
    const auto vector_at = [](std::span<const float> numbers, std::size_t index) {
      return numbers.empty() ? dvec3(0) : dvec3(numbers[3 * index], numbers[3 * index + 1], numbers[3 * index + 2]);
    };
    for (std::size_t index = 0; index < values.count; ++index) {
      const double size = sizes.empty() ? record.billboards.size : sizes[index];
      const double length = size + glm::length(vector_at(stretches, index));
      balls.push_back({values.origin - origin_ + vector_at(values.of(BillboardValues::positions), index),
                       static_cast<float>((record.billboards.texture ? std::hypot(size, length) : length) / 2),
                       static_cast<std::uint32_t>(balls.size())});
    }
  });
  leaf_count_ = std::bit_ceil(static_cast<std::uint32_t>(balls.size() / BILLBOARDS_IN_LEAF + 1));
  std::vector<vec4> boxes(std::size_t{4} * leaf_count_, vec4(0));
  split_billboards(balls, 1, std::size_t{leaf_count_} * BILLBOARDS_IN_LEAF, boxes);
  std::vector<std::uint32_t> numbers;
  numbers.reserve(balls.size());
  for (const BillboardBall& ball : balls) numbers.push_back(ball.number);
  boxes_.set(graph, gpu::bytes_of(boxes));
  numbers_.set(graph, gpu::bytes_of(numbers));
}

BillboardsSetup BillboardTree::in(gpu::FrameGraph& graph, const Job& job, const BillboardSets& sets, dvec3 origin,
                                  std::vector<gpu::BufferId>& tables) {
  if (sets.count == 0) {
    tables.insert(tables.end(), 4, graph.upload({}));
    return {};
  }
  if (job.scene.billboards.catch_up(cursor_)) build(graph, job.scene);
  tables.insert(tables.end(), {sets.sets, sets.values, boxes_.in(graph), numbers_.in(graph)});
  return {sets.eye_of(job.projection, origin), origin_ - origin, leaf_count_, has_additive_};
}

}  // namespace rushlight::gpu_trace
