#pragma once

#include "view/backend.hpp"

namespace rushlight::realtime {

/// Those that it has beside the standard ones.
inline constexpr BufferKind own_buffers[] = {
    {"meshlets", Look::label, "A number for each meshlet of each object."},
    {"lights", Look::heat, "How many lights the pixel's cluster lists."},
};

/// It opens its Vulkan device at the first frame, when it knows the `device` setting.
std::unique_ptr<Backend> make_backend();

std::vector<DeviceInfo> list_devices();

}  // namespace rushlight::realtime
