#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "gpu/shader.hpp"

namespace rushlight::gpu {

/// What a shader expects of its pass, read from its SPIR-V.
struct Interface {
  enum class Shape { flat, array, cube };

  struct ImageSlot {
    std::uint32_t binding;
    std::uint32_t element;  ///< In an array of images.
    bool storage;
    Shape shape;
  };

  std::vector<bool> buffer_is_written;
  std::size_t constant_bytes = 0;
  std::vector<ImageSlot> images;  ///< In rising order of binding.
  std::array<std::uint32_t, 3> group_size{};
};

Interface reflect(const Shader& shader);

}  // namespace rushlight::gpu
