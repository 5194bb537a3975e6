#pragma once

#include <span>
#include <vector>

#include "optics/path_guide.h"

namespace rushlight::trace {

using optics::GuideRecord;

/// What has been learnt of a picture's light, in flat arrays: see optics/path_guide.h. It may be empty.
struct PathGuide {
  bool empty() const { return cells.empty(); }
  /// `position` counts from where the records' did.
  std::uint32_t cell_at(vec3 position, vec3 normal) const {
    const float coordinates[] = {position.x, position.y, position.z, normal.x, normal.y, normal.z};
    optics::GuideNode node = nodes[0];
    while ((node.link & 7) != optics::GUIDE_LEAF)
      node = nodes[(node.link >> 3) + static_cast<std::uint32_t>(coordinates[node.link & 7] > node.split)];
    return node.link >> 3;
  }

  std::vector<optics::GuideNode> nodes;  ///< Parents come before their children.
  std::vector<optics::GuideCell> cells;
  std::vector<std::uint32_t> words;  ///< GUIDE_BINS for each cell.
  float dark_light = 0;  ///< Is added to what each pixel is expected to hold, so that black ones cost little.
};

/// Whether a path made this record, and floats could hold it.
bool is_usable(const GuideRecord& record);

/// `records` has GUIDE_PATH_RECORDS for each path. The same records give the same bits, on any number of threads.
PathGuide learn_guide(std::span<const GuideRecord> records);

}  // namespace rushlight::trace
