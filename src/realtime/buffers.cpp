#include "realtime/buffers.hpp"

#include "realtime/realtime.hpp"

namespace rushlight::realtime {
namespace {

struct OwnBuffer {
  BufferKind kind;
  int channels;
};

constexpr OwnBuffer buffer_table[] = {
    {{"meshlets", Look::label, "A number for each meshlet of each object."}, 1},
    {{"lights", Look::heat, "How many lights the pixel's cluster lists."}, 1},
    {{"motion", Look::direction, "Pixels moved since the last frame, in x and y."}, 2},
    {{"ao", Look::color, "The share of the sky that ambient occlusion leaves."}, 1},
    {{"reflections", Look::light, "What reflected rays found."}, 4},
    {{"indirect", Look::light, "The mean luminance of bounce light."}, 3},
    {{"depth.opaque", Look::distance, "The depth of opaque surfaces, from the picture's own triangles."}, 1},
    {{"rays", Look::distance, "The depth as rays on the GPU find it."}, 1},
    {{"fog", Look::light, "The light that fog scatters, in cells of a few pixels."}, 4},
    {{"dust", Look::light, "The dust motes alone."}, 4},
    {{"layers", Look::heat, "How many translucent surfaces cover the pixel."}, 1},
    {{"bloom", Look::light, "The blurred light that bloom mixes in, at a quarter of the size."}, 4},
    {{"shadow.atlas", Look::distance, "All shadow maps: metres from the light."}, 1},
    {{"shadow.map", Look::distance, "One light's shadow maps."}, 1},
    {{"shadow.cascades", Look::color, "A colour for each of the sun's cascades."}, 3},
    {{"shadow.redrawn", Look::color,
      "Where this frame redrew shadows: red for static casters, green for dynamic ones."},
     3},
};

}  // namespace

std::vector<BufferKind> own_buffers() {
  std::vector<BufferKind> kinds;
  for (const OwnBuffer& buffer : buffer_table) kinds.push_back(buffer.kind);
  return kinds;
}

void add_blank_buffers(gpu::FrameGraph& graph, Size size, Outputs& outputs) {
  for (const auto& [kind, channels] : buffer_table) {
    if (!outputs.wants(kind.name) || outputs.has(kind.name)) continue;
    const gpu::ImageId blank = graph.image(kind.look == Look::heat ? gpu::Format::r32u : gpu::Format::rgba32f, size);
    graph.clear(blank);
    outputs.offer(kind.name, blank, channels);
  }
}

}  // namespace rushlight::realtime
