#include "realtime/occlusion/occlusion.hpp"

#include "shaders/realtime.hpp"

namespace rushlight::realtime {

gpu::ImageId add_occlusion(gpu::FrameGraph& graph, const Surfaces& surfaces, const SettingValues& settings,
                           bool fine_only) {
  graph.section("occlusion");
  const Size size = surfaces.depths.size;
  const gpu::ImageId noisy = graph.image(gpu::Format::r16f, {(size.width + 1) / 2, size.height});
  const gpu::ImageId occlusion = graph.image(gpu::Format::r32f, size);
  const int slices = settings.antialiasing == Antialiasing::taa || settings.quality == Quality::low ? 1 : 6;
  const float reach_pixels = (fine_only ? 0.018f : 0.3f) * static_cast<float>(size.height);
  graph.compute(shaders::search_horizons)
      .variant(fine_only ? 3 : 8)
      .read(surfaces)
      .write("occlusion", noisy)
      .constants(surfaces.view, slices, reach_pixels)
      .cover(noisy);
  graph.compute(shaders::smooth_occlusion).read(surfaces).read("noisy", noisy).write("occlusion", occlusion).constants(surfaces.view).cover(size);
  return occlusion;
}

}  // namespace rushlight::realtime
