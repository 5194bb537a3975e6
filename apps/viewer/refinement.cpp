#include "refinement.hpp"

#include <algorithm>
#include <cmath>

namespace rushlight::viewer {
namespace {

/// The most that a picture should take while the camera moves, and the fewest lines that are worth showing.
constexpr double moving_seconds = 0.08;
constexpr int coarsest_height = 135;
/// A larger picture must promise to be this much quicker than it need be, or the size would flicker.
constexpr double margin_to_grow = 1.25;
/// What a step should take at rest. Developing a picture takes the same time for any samples. Where that is slow, steps
/// last twice as long as the quickest, so that half of the time goes to tracing, but no longer than the second figure.
constexpr double resting_seconds = 0.25, longest_resting_seconds = 1;
/// A step adds at most this many times the samples of the last, whose time says little of a much longer one.
constexpr double most_growth = 4;

Size reduced(Size size, int divisor) {
  return {std::max(size.width / divisor, 1), std::max(size.height / divisor, 1)};
}

double pixels_in(Size size) {
  return 1.0 * size.width * size.height;
}

}  // namespace

Refinement::Step Refinement::next(Size full_size, int most_samples) {
  const bool is_first = !has_started_ || full_size != full_size_;
  has_started_ = true;
  full_size_ = full_size;
  divisor_ = 1;
  if (is_first) {
    const int largest = std::max(full_size.height / coarsest_height, 1);
    while (divisor_ < largest && pixels_in(reduced(full_size, divisor_)) > pixels_to_move_) ++divisor_;
    samples_ = 0;
    to_add_ = 1;
  }
  if (divisor_ > 1) return {reduced(full_size, divisor_), 1, true};
  added_ = std::min(to_add_, most_samples - samples_);
  samples_ += added_;
  return {full_size, samples_, is_first};
}

void Refinement::took(double seconds) {
  seconds = std::max(seconds, 1e-6);
  if (samples_ <= 1) fit_first_step(seconds);
  if (samples_ == 0) return;
  quickest_seconds_ = samples_ == 1 ? seconds : std::min(quickest_seconds_, seconds);
  const double wanted = std::clamp(2 * quickest_seconds_, resting_seconds, longest_resting_seconds);
  to_add_ = std::max(static_cast<int>(std::lround(added_ * std::min(wanted / seconds, most_growth))), 1);
}

void Refinement::fit_first_step(double seconds) {
  const double share = moving_seconds / seconds;
  pixels_to_move_ =
      pixels_in(reduced(full_size_, divisor_)) * (share < 1 ? share : std::max(share / margin_to_grow, 1.0));
}

}  // namespace rushlight::viewer
