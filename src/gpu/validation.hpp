#pragma once

#include <functional>
#include <string_view>

namespace rushlight::gpu {

/// Turns on the Khronos validation layer, synchronisation included. Call it before any other use of Vulkan.
/// If the layer is not installed, there will be no devices.
void enable_validation(std::function<void(std::string_view message)> report);

}  // namespace rushlight::gpu
