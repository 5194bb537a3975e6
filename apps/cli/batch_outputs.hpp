#pragma once

#include <set>

#include "ledger.hpp"

namespace rushlight::cli {

/// Keeps the outputs of many scenes from each other, and from all that any of those scenes reads.
class BatchOutputs {
 public:
  /// Throws Error as check_outputs() does. `stats` is the file that they share, if any.
  BatchOutputs(std::span<const RenderOptions> renders, const std::string& stats);

  /// Throws Error if a scene names a file that the batch is to make, which it would see or not by chance.
  void check_inputs(const Scene& scene) const;
  /// Keeps other runs from the outputs of stills while it lives, as a Destination does.
  void claim();

 private:
  std::set<std::filesystem::path> targets_;  ///< Their real paths.
  std::map<std::filesystem::path, Ledger> ledgers_;
};

}  // namespace rushlight::cli
