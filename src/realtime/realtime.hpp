#pragma once

#include "view/backend.hpp"

namespace rushlight::vulkan {
struct Host;
}

namespace rushlight::realtime {

/// Those that it has beside the standard ones.
inline constexpr BufferKind own_buffers[] = {
    {"meshlets", Look::label, "A number for each meshlet of each object."},
    {"lights", Look::heat, "How many lights the pixel's cluster lists."},
    {"motion", Look::direction, "Pixels moved since the last frame, in x and y."},
    {"ao", Look::color, "The share of the sky that ambient occlusion leaves."},
    {"reflections", Look::light, "What reflected rays found."},
    {"indirect", Look::light, "The mean luminance of bounce light."},
    {"rays", Look::distance, "The depth as rays on the GPU find it."},
    {"fog", Look::light, "The light that fog scatters, in cells of a few pixels."},
    {"dust", Look::light, "The dust motes alone."},
    {"layers", Look::heat, "How many translucent surfaces cover the pixel."},
    {"bloom", Look::light, "The blurred light that bloom mixes in, at a quarter of the size."},
    {"shadow.atlas", Look::distance, "All shadow maps: metres from the light."},
    {"shadow.map", Look::distance, "One light's shadow maps."},
    {"shadow.cascades", Look::color, "A colour for each of the sun's cascades."},
    {"shadow.redrawn", Look::color, "Where this frame redrew shadows: red for static casters, green for dynamic ones."},
};

/// With no host, it opens its Vulkan device at the first frame, when it knows the `device` setting.
std::unique_ptr<Backend> make_backend(std::shared_ptr<const vulkan::Host> host = {});

std::vector<DeviceInfo> list_devices();

}  // namespace rushlight::realtime
