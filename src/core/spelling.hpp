#pragma once

#include <span>
#include <string>
#include <string_view>

// Words as people type them.
namespace rushlight {

std::string_view trimmed(std::string_view text);

/// The end of a message about an unknown name: `did you mean "range"?` if a known one is near, or else the list.
std::string suggest(std::string_view unknown, std::span<const std::string_view> known);

}  // namespace rushlight
