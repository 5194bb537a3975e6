#pragma once

#include <volk.h>
#include <cstdint>

#include <vector>

namespace rushlight::gpu {

/// Throws Error for anything but success. `action` completes "could not ...".
void check(VkResult result, const char* action);

/// How often `check` has been told of a lost device. It is not told which.
std::uint64_t device_losses();

/// The process's instance, or null if there is no loader or no driver.
VkInstance instance();

/// For a host's instance, where the process's own is not wanted.
void load_functions(VkInstance host);

/// Calls a Vulkan function that fills a list, once for the count and once for the items.
template <class Item, class Function, class... Arguments>
std::vector<Item> enumerate(Function function, Arguments... arguments) {
  std::uint32_t count = 0;
  function(arguments..., &count, nullptr);
  std::vector<Item> items(count);
  function(arguments..., &count, items.data());
  items.resize(count);
  return items;
}

}  // namespace rushlight::gpu
