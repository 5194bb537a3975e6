#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "rushlight/renderer.hpp"

// The files that commands write.
namespace rushlight::cli {

/// Whether an image file holds real values (.exr, .pfm) or a picture (.png, .jpg). Throws Error for any other name.
bool holds_values(const std::string& name);

/// With the last run of # in the file's own name replaced by a number of at least that many digits.
std::filesystem::path numbered(const std::string& pattern, int number);
bool has_number(const std::string& pattern);

void write_text(const std::string& name, const std::string& text);
/// A measurement, with no more digits than it deserves.
std::string json_figure(double value);
std::string stats_json(std::span<const FrameStats> frames, bool realtime);

}  // namespace rushlight::cli
