#pragma once

#include <array>

#include "trace/guiding/path_guide.hpp"

namespace rushlight::trace {

/// Keeps the records of one training path, while its shadow rays wait to be traced.
class GuideRecorder {
 public:
  explicit GuideRecorder(std::span<GuideRecord> records) : records_(records) {}

  /// `found` is the light that the path has met since the last record.
  GuideRecord& add(vec3 position, vec3 normal, float weight, vec3 found) {
    note_found(found);
    return records_[count_++] = optics::new_guide_record(position, normal, weight);
  }
  /// Where the last record's shadow rays of one kind add their light.
  vec3& arrived(std::uint32_t kind) { return arrived_[count_ - 1][static_cast<int>(kind)]; }
  bool is_full() const { return count_ == records_.size(); }

  /// Once the shadow queue has been flushed.
  void finish(vec3 found) {
    note_found(found);
    for (std::size_t index = 0; index < count_; ++index) records_[index].arrived = vec3(1) * arrived_[index];
  }

 private:
  void note_found(vec3 found) {
    if (count_ > 0) records_[count_ - 1].found = optics::sum_of(found);
  }

  std::span<GuideRecord> records_;
  std::size_t count_ = 0;
  std::array<mat3, optics::GUIDE_PATH_RECORDS> arrived_{};  ///< A column for each kind.
};

}  // namespace rushlight::trace
