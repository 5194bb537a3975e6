#include "realtime/upscaling/upscaling.hpp"

#include <cmath>

#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

struct WeightedLight {
  gpu::ImageId light;
  gpu::ImageId weights;  ///< Of the samples that each pixel rests on.
};

/// This frame's, which is kept for the next, and the last frame's.
std::pair<WeightedLight, WeightedLight> keep_weighted_light(gpu::FrameGraph& graph, const HistoryNames& names,
                                                            Size size) {
  const WeightedLight now{graph.image(gpu::Format::rgba32f, size), graph.image(gpu::Format::r16f, size)};
  return {now, {graph.previous(names.light, now.light), graph.previous(names.weights, now.weights)}};
}

}  // namespace

gpu::ImageId add_upscaled_accumulation(gpu::FrameGraph& graph, const HistoryNames& names, const Upscaling& upscaling,
                                       gpu::ImageId light, std::uint32_t round, std::uint32_t samples) {
  graph.section("upscaling");
  const auto [now, past] = keep_weighted_light(graph, names, upscaling.size);
  graph.compute(shaders::average_samples)
      .read("light", light)
      .read("past_light", round == 0 ? light : past.light)
      .read("past_weights", round == 0 ? light : past.weights)
      .write("mean", now.light)
      .write("weights", now.weights)
      .constants(upscaling.jitter, 1 / std::sqrt(static_cast<float>(samples)), std::uint32_t{round > 0})
      .cover(now.light);
  return now.light;
}

gpu::ImageId add_temporal_upscaling(gpu::FrameGraph& graph, const HistoryNames& names, const Upscaling& upscaling,
                                    const TemporalInputs& inputs) {
  const auto [now, past] = keep_weighted_light(graph, names, upscaling.size);
  const Motion past_motion = keep_motion(graph, inputs.motion);
  if (!past.light || !past_motion.vectors)
    return add_upscaled_accumulation(graph, names, upscaling, inputs.light, 0, 1);
  const Verdicts verdicts = add_verdicts(graph, inputs, past.light, past_motion, upscaling.jitter);
  graph.section("upscaling");
  graph.compute(shaders::upscale)
      .read(inputs.exposure)
      .read("light", inputs.light)
      .read("least_light", verdicts.least)
      .read("most_light", verdicts.most)
      .read("verdicts", verdicts.rest)
      .read("past_light", past.light)
      .read("past_weights", past.weights ? past.weights : inputs.light)
      .write("blend", now.light)
      .write("weights", now.weights)
      .constants(upscaling.jitter, past.weights ? 1u : 0u)
      .cover(now.light);
  return now.light;
}

gpu::ImageId add_enlarged(gpu::FrameGraph& graph, gpu::ImageId image, Size size) {
  if (image.size == size) return image;
  graph.section("upscaling");
  const gpu::ImageId enlarged = graph.image(graph.format_of(image), size);
  graph.blit(image, enlarged);
  return enlarged;
}

gpu::ImageId add_enlarged_nearest(gpu::FrameGraph& graph, gpu::ImageId image, Size size) {
  if (image.size == size) return image;
  graph.section("upscaling");
  const gpu::ImageId enlarged = graph.image(graph.format_of(image), size);
  graph.blit_nearest(image, enlarged);
  return enlarged;
}

}  // namespace rushlight::realtime
