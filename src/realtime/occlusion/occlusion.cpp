#include "realtime/occlusion/occlusion.hpp"

#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

constexpr float reach_in_heights = 0.3f;
// With TAA one will do, since it turns from frame to frame.
constexpr int slices_without_taa = 6;

}  // namespace

gpu::ImageId add_occlusion(gpu::FrameGraph& graph, const Surfaces& surfaces, const SettingValues& settings) {
  graph.section("occlusion");
  const Size size = surfaces.depths.size;
  const gpu::ImageId noisy = graph.image(gpu::Format::r16f, {(size.width + 1) / 2, size.height});
  const gpu::ImageId occlusion = graph.image(gpu::Format::r32f, size);
  const int slices =
      settings.antialiasing == Antialiasing::taa || settings.quality == Quality::low ? 1 : slices_without_taa;
  const float reach_pixels = reach_in_heights * static_cast<float>(size.height);
  graph.compute(shaders::search_horizons)
      .read(surfaces)
      .write("occlusion", noisy)
      .constants(surfaces.view, slices, reach_pixels)
      .cover(noisy);
  graph.compute(shaders::smooth_occlusion)
      .read(surfaces)
      .read("noisy", noisy)
      .write("occlusion", occlusion)
      .constants(surfaces.view)
      .cover(size);
  return occlusion;
}

}  // namespace rushlight::realtime
