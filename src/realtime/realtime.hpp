#pragma once

#include "view/backend.hpp"

namespace rushlight::vulkan {
struct Host;
}

namespace rushlight::realtime {

/// Those that it has beside the standard ones.
std::vector<BufferKind> own_buffers();

/// With no host, it opens its Vulkan device at the first frame, when it knows the `device` setting.
std::unique_ptr<Backend> make_backend(std::shared_ptr<const vulkan::Host> host = {});

std::vector<DeviceInfo> list_devices();

}  // namespace rushlight::realtime
