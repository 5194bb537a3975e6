#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace rushlight {

inline constexpr std::size_t no_parent = SIZE_MAX;

/// Every index of a file's list, parents first and otherwise in order. Throws Error, naming `list`, at a cycle.
std::vector<std::size_t> parents_first(std::span<const std::size_t> parents, std::string_view list);

}  // namespace rushlight
