#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "gpu/shader.hpp"

namespace rushlight::gpu {

/// What a shader expects of its pass, read from its SPIR-V.
struct Interface {
  enum class Shape { flat, array, cube };

  struct ImageSlot {
    std::string name;
    std::uint32_t binding;
    std::uint32_t element;  ///< In an array of images.
    bool storage;
    Shape shape;
  };

  std::vector<bool> buffer_is_written;
  std::size_t constant_bytes = 0;
  std::vector<ImageSlot> images;  ///< By name, which is also by binding.
  std::array<std::uint32_t, 3> group_size{};
  bool reads_image_table = false;
  bool counts_groups = false;  ///< Whether it reads gl_NumWorkGroups, so that a dispatch must stay whole.
};

Interface reflect(const Shader& shader);

/// The shader's words, with each image at the binding that `interface` has for its name.
std::vector<unsigned> with_bindings(const Shader& shader, const Interface& interface);

}  // namespace rushlight::gpu
