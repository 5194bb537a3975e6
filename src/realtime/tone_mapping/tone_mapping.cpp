#include "realtime/tone_mapping/tone_mapping.hpp"

#include "realtime/bloom/bloom.hpp"
#include "shaders/realtime.hpp"
#include "view/develop.hpp"

namespace rushlight::realtime {

gpu::ImageId add_unlit_split(gpu::FrameGraph& graph, const Subjects& subjects) {
  graph.section("unlit");
  const gpu::ImageId light = subjects.surfaces.light, unlit = graph.image(gpu::Format::rgba32f, light.size);
  subjects.compute(graph, shaders::split_unlit).write("light", light).write("unlit", unlit).cover(unlit);
  return unlit;
}

gpu::ImageId add_unlit_join(gpu::FrameGraph& graph, gpu::ImageId lit, gpu::ImageId unlit) {
  graph.section("unlit");
  const gpu::ImageId light = graph.image({.format = gpu::Format::rgba32f, .size = lit.size, .layers = lit.layers});
  graph.compute(shaders::join_unlit)
      .read("lit", lit)
      .read("unlit", unlit)
      .write("light", light)
      .cover(light, lit.layers);
  return light;
}

gpu::ImageId add_tone_mapping(gpu::FrameGraph& graph, gpu::ImageId light, gpu::ImageId unlit, gpu::ImageId bloom,
                              gpu::BufferId exposure, const std::optional<DeviceMattes>& mattes,
                              const SettingValues& settings) {
  graph.section("tone map");
  const gpu::ImageId picture = graph.image({.format = gpu::Format::rgba8, .size = light.size, .layers = light.layers});
  graph.compute(shaders::tone_map)
      .variant(settings.tonemap, static_cast<bool>(unlit), mattes.has_value())
      .read(exposure, mattes ? mattes->pixels : exposure)
      .read("light", light)
      .read("bloom", bloom ? bloom : light)
      .read("unlit", unlit ? unlit : light)
      .write("picture", picture)
      .constants(std::exp2(settings.exposure_compensation), bloom ? bloom_share : 0.0f,
                 mattes ? mattes->backdrop : Backdrop{}, std::uint32_t{has_night_vision(settings)})
      .cover(picture, light.layers);
  return picture;
}

}  // namespace rushlight::realtime
