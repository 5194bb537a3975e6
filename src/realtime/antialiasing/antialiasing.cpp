#include "realtime/antialiasing/antialiasing.hpp"

#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

Verdicts make_verdicts(gpu::FrameGraph& graph, gpu::ImageId first, Size size) {
  return {first, graph.image(gpu::Format::rgba32f, size),
          graph.image({.format = gpu::Format::rgba16f, .size = size, .layers = 2})};
}

void add_taa_pass(gpu::FrameGraph& graph, const TemporalInputs& inputs, gpu::ImageId past, const Motion& past_motion,
                  vec2 jitter, const Verdicts& outputs) {
  const auto& [world, motion, light, relighting, exposure] = inputs;
  graph.section("anti-aliasing");
  graph.compute(shaders::taa)
      .variant(past.size != light.size)
      .read(exposure, world.instances, world.details)
      .read("light", light)
      .read("lost_shares", relighting.lost_shares ? relighting.lost_shares : graph.placeholder(gpu::Format::rgba16f))
      .read("unrest", relighting.unrest ? relighting.unrest : graph.placeholder(gpu::Format::rgba16f))
      .read("bounce_changes",
            relighting.bounce_changes ? relighting.bounce_changes : graph.placeholder(gpu::Format::rgba16f))
      .read("motions", motion.vectors)
      .read("past_light", past)
      .read("past_motions", past_motion.vectors)
      .read("past_instances", past_motion.instances)
      .write("blend", outputs.least)
      .write("most_light", outputs.most)
      .write("verdicts", outputs.rest)
      .constants(world.frame, relighting.unrest ? 1u : 0u, std::uint32_t{relighting.follows_an_edit}, jitter)
      .cover(light);
}

}  // namespace

// The first two dimensions of Sobol's sequence, from the pixel's middle: histories remember their first frame longest.
dvec2 jitter_of(std::uint32_t tick, std::uint32_t cycle) {
  uvec2 point(0);
  uvec2 direction(1u << 31);
  for (std::uint32_t bits = (tick ^ 1) % cycle; bits != 0; bits >>= 1) {
    if (bits & 1) point ^= direction;
    direction = {direction.x >> 1, direction.y ^ direction.y >> 1};
  }
  return dvec2(point) * 0x1p-32 + 0.5 / cycle - 0.5;
}

gpu::ImageId add_accumulation(gpu::FrameGraph& graph, const char* name, gpu::ImageId light, std::uint32_t round) {
  graph.section("anti-aliasing");
  const gpu::ImageId mean = graph.image(gpu::Format::rgba32f, light.size);
  const gpu::ImageId past = graph.previous(name, mean);
  graph.compute(shaders::average_frames)
      .read("light", light)
      .read("past", round == 0 ? light : past)
      .write("mean", mean)
      .constants(1 / static_cast<float>(round + 1))
      .cover(mean);
  return mean;
}

Verdicts add_verdicts(gpu::FrameGraph& graph, const TemporalInputs& inputs, gpu::ImageId past,
                      const Motion& past_motion, vec2 jitter) {
  const Verdicts verdicts =
      make_verdicts(graph, graph.image(gpu::Format::rgba32f, inputs.light.size), inputs.light.size);
  add_taa_pass(graph, inputs, past, past_motion, jitter, verdicts);
  return verdicts;
}

gpu::ImageId add_taa(gpu::FrameGraph& graph, const char* name, const TemporalInputs& inputs) {
  const gpu::ImageId blend = graph.image(gpu::Format::rgba32f, inputs.light.size);
  const gpu::ImageId past = graph.previous(name, blend);
  const Motion past_motion = keep_motion(graph, inputs.motion);
  if (!past || !past_motion.vectors) return add_accumulation(graph, name, inputs.light, 0);
  add_taa_pass(graph, inputs, past, past_motion, vec2(0), make_verdicts(graph, blend, {1, 1}));
  return blend;
}

Motion keep_motion(gpu::FrameGraph& graph, const Motion& motion) {
  return {.vectors = graph.previous("motion", motion.vectors),
          .instances = graph.previous("instances", motion.instances)};
}

gpu::ImageId add_fxaa(gpu::FrameGraph& graph, gpu::ImageId light, gpu::BufferId exposure) {
  graph.section("anti-aliasing");
  const gpu::ImageId smoothed = graph.image(gpu::Format::rgba32f, light.size);
  graph.compute(shaders::fxaa).read(exposure).read("light", light).write("smoothed", smoothed).cover(smoothed);
  return smoothed;
}

}  // namespace rushlight::realtime
