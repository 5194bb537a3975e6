#include "realtime/occlusion/occlusion.hpp"

#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

/// How far to look, as a share of the picture's height, and in how many steps to each side.
struct HorizonSearch {
  float reach;
  int steps;
};

constexpr HorizonSearch wide_search{0.3f, 8};
constexpr HorizonSearch fine_search{0.018f, 3};  // Three times as far as probes stand apart.
// With TAA one will do, since it turns from frame to frame.
constexpr int slices_without_taa = 6;

}  // namespace

gpu::ImageId add_occlusion(gpu::FrameGraph& graph, const Surfaces& surfaces, const SettingValues& settings,
                           bool fine_only) {
  graph.section("occlusion");
  const Size size = surfaces.depths.size;
  const gpu::ImageId noisy = graph.image(gpu::Format::r16f, {(size.width + 1) / 2, size.height});
  const gpu::ImageId occlusion = graph.image(gpu::Format::r32f, size);
  const int slices =
      settings.antialiasing == Antialiasing::taa || settings.quality == Quality::low ? 1 : slices_without_taa;
  const HorizonSearch search = fine_only ? fine_search : wide_search;
  const float reach_pixels = search.reach * static_cast<float>(size.height);
  graph.compute(shaders::search_horizons)
      .variant(search.steps)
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
