#include "trace/guiding/guide_training.hpp"

#include "optics/sampler.h"

namespace rushlight::trace {
namespace {

using optics::GUIDE_PATH_RECORDS;

/// Each round is steered by the guide of the last. A fourth would take 200 MB, and save a tenth of the variance.
constexpr int round_paths[] = {1 << 13, 1 << 15, 1 << 17};
constexpr int training_rounds = std::size(round_paths);
/// A round waits until the picture has had this many samples for each of its paths, which keeps its cost small.
constexpr int samples_per_training_path = 8;
/// Previews have no guide. Guides change at powers of 4, where the samples so far are well stratified.
constexpr int first_guided_sample = 4;
/// A guided sample takes about half as long again. That pays only in a room, where nearly all first bounces meet a
/// surface: elsewhere paths are short and cheap, and light is easy to find.
constexpr double least_enclosure = 0.8;

bool is_enclosed(std::span<const GuideRecord> records) {
  double firsts = 0, seconds = 0;
  for (std::size_t path = 0; path < records.size(); path += GUIDE_PATH_RECORDS) {
    if (!is_usable(records[path])) continue;
    ++firsts;
    if (records[path + 1].weight > 0) ++seconds;
  }
  return seconds > least_enclosure * firsts;
}

}  // namespace

std::int64_t GuideTraining::end() const {
  if (rounds_done_ == training_rounds) return std::numeric_limits<std::int64_t>::max();
  const std::int64_t pixels = std::int64_t{picture_.width} * picture_.height;
  std::int64_t sample = first_guided_sample;
  while (sample * pixels < std::int64_t{samples_per_training_path} * round_paths[rounds_done_]) sample *= 4;
  return sample;
}

bool GuideTraining::train_for(std::int64_t sample, const TracePaths& trace) {
  while (sample >= end()) {
    std::vector<GuideRecord> records(std::size_t{GUIDE_PATH_RECORDS} * round_paths[rounds_done_]);
    if (!trace(optics::mix_bits(seed_ + rounds_done_ + 1), records)) return false;
    if (rounds_done_ == 0 && !is_enclosed(records)) {
      rounds_done_ = training_rounds;
    } else {
      guide_ = learn_guide(records);
      ++rounds_done_;
    }
  }
  return true;
}

}  // namespace rushlight::trace
