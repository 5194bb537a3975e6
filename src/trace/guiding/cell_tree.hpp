#pragma once

#include "trace/guiding/path_guide.hpp"

namespace rushlight::trace {

/// A guide whose cells know nothing yet. Each holds about as many of the records, so they are small where paths are
/// many, at any scale. It is empty if no record is usable.
PathGuide divide_into_cells(std::span<const GuideRecord> records);

}  // namespace rushlight::trace
