#pragma once

#include "realtime/fog/fog.hpp"
#include "realtime/translucent/layer_room.hpp"

namespace rushlight::realtime {

/// Every translucent fragment in front of the opaque surfaces, as a list for each pixel (layers.glsl).
struct Layers {
  gpu::BufferId heads, nodes;

  void declare(gpu::Pass& pass) const { pass.read(heads, nodes); }
};

Layers add_layers(gpu::FrameGraph& graph, const World& world, Rasterizer rasterizer, const Projection& projection,
                  const Visibility& opaque, LayerRoom& room);

/// How many layers each pixel has.
gpu::ImageId add_layer_counts(gpu::FrameGraph& graph, const Layers& layers, Size size);

/// If not, volumes refract the picture.
inline bool refracts_by_paths(const SettingValues& settings) {
  return settings.indirect && settings.quality != Quality::low;
}

/// Shades the layers, and lays them over Surfaces::light, of which `light_pyramid` is a blurred copy.
void add_translucent_light(gpu::FrameGraph& graph, const World& world, const Layers& layers, const Surfaces& surfaces,
                           const DirectLighting& direct, const AmbientLighting& ambient,
                           const Inscattering& inscattering, gpu::ImageId light_pyramid, const SettingValues& settings,
                           Timeline timeline);

}  // namespace rushlight::realtime
