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
};

/// With no host, it opens its Vulkan device at the first frame, when it knows the `device` setting.
std::unique_ptr<Backend> make_backend(std::shared_ptr<const vulkan::Host> host = {});

std::vector<DeviceInfo> list_devices();

}  // namespace rushlight::realtime
