#include "realtime/finish/finish.hpp"

#include "optics/exposure.h"
#include "realtime/bloom/bloom.hpp"
#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

// Time constants. An eye gets used to glare sooner than to the dark.
constexpr vec2 adaptation_seconds{0.4f, 1.0f};

}  // namespace

gpu::BufferId Exposure::follow(gpu::FrameGraph& graph, gpu::ImageId light, const Job& job) {
  graph.section("exposure");
  const bool adapts = value_ && job.elapsed_seconds;
  if (!value_) value_ = graph.lasting_buffer(sizeof(float));
  const gpu::BufferId exposure = graph.import(value_);
  if (job.exposure) {
    graph.update(exposure, std::as_bytes(std::span(&*job.exposure, 1)));
    return exposure;
  }
  const gpu::BufferId histogram = graph.buffer(optics::HISTOGRAM_BINS * sizeof(std::uint32_t));
  graph.fill(histogram);
  graph.compute(shaders::histogram)
      .read(light)
      .write(histogram)
      .cover(Size{(light.size.width + 3) / 4, (light.size.height + 3) / 4});
  const vec2 shares = adapts ? 1.0f - optics::exp(-*job.elapsed_seconds / adaptation_seconds) : vec2(1);
  graph.compute(shaders::meter).read(histogram).write(exposure).constants(shares).groups({1, 1});
  return exposure;
}

gpu::ImageId add_development(gpu::FrameGraph& graph, gpu::ImageId light, gpu::ImageId bloom, gpu::BufferId exposure,
                             const SettingValues& settings) {
  graph.section("tone map");
  const gpu::ImageId picture = graph.image(gpu::Format::rgba8, light.size);
  graph.compute(shaders::develop)
      .variant(settings.tonemap)
      .read(exposure, light, bloom ? bloom : light)
      .write(picture)
      .constants(std::exp2(settings.exposure_compensation), bloom ? bloom_share : 0.0f)
      .cover(picture);
  return picture;
}

}  // namespace rushlight::realtime
