#include "error/measures.hpp"

#include <algorithm>
#include <cmath>

#include <tbb/parallel_for.h>

#include "optics/color.h"

namespace rushlight::bench {
namespace {

/// What a block's change is measured against.
double level_of(const Response& response, std::size_t block) {
  return std::max({response.before[block], response.after[block], darkest_block});
}

}  // namespace

BlockMeter::BlockMeter(const Image& depth, float exposure) : exposure_(exposure) {
  const std::span<const float> depths = depth.values<float>();
  for (int top = 0; top < depth.height(); top += side) {
    for (int left = 0; left < depth.width(); left += side) {
      const Block block{left, top, std::min(left + side, depth.width()), std::min(top + side, depth.height())};
      int majority = 0;
      for (int y = top; y < block.bottom; ++y) {
        for (int x = left; x < block.right; ++x) majority += depths[y * depth.width() + x] > 0 ? 1 : -1;
      }
      if (majority > 0) blocks_.push_back(block);
    }
  }
}

Blocks BlockMeter::read(const Image& light) const {
  const auto* pixels = reinterpret_cast<const vec4*>(light.values<float>().data());
  const int width = light.width();
  Blocks means(blocks_.size());
  tbb::parallel_for(std::size_t{0}, blocks_.size(), [&](std::size_t index) {
    const auto [left, top, right, bottom] = blocks_[index];
    double sum = 0;
    for (int y = top; y < bottom; ++y) {
      for (int x = left; x < right; ++x) sum += optics::luminance(vec3(pixels[y * width + x]));
    }
    means[index] = sum * exposure_ / ((right - left) * (bottom - top));
  });
  return means;
}

std::optional<double> light_ratio(const Blocks& frame, const Blocks& reference) {
  std::vector<double> ratios;
  for (std::size_t block = 0; block < frame.size(); ++block) {
    if (reference[block] >= darkest_block) ratios.push_back(frame[block] / reference[block]);
  }
  if (ratios.empty()) return std::nullopt;
  std::ranges::sort(ratios);
  return (ratios[(ratios.size() - 1) / 2] + ratios[ratios.size() / 2]) / 2;
}

std::optional<double> flicker(std::span<const Blocks> frames) {
  double squares = 0, count = 0;
  for (std::size_t frame = 1; frame < frames.size(); ++frame) {
    for (std::size_t block = 0; block < frames[frame].size(); ++block) {
      const double last = frames[frame - 1][block], now = frames[frame][block], mean = (last + now) / 2;
      if (mean < darkest_block) continue;
      squares += std::pow((now - last) / mean, 2);
      ++count;
    }
  }
  return count > 0 ? std::optional(std::sqrt(squares / count)) : std::nullopt;
}

double Response::progress(const Blocks& frame) const {
  double shown = 0, whole = 0;
  for (std::size_t block = 0; block < frame.size(); ++block) {
    const double change = after[block] - before[block], weight = change / std::pow(level_of(*this, block), 2);
    shown += weight * (frame[block] - before[block]);
    whole += weight * change;
  }
  return whole > 0 ? shown / whole : 1;
}

double Response::size() const {
  double squares = 0;
  for (std::size_t block = 0; block < before.size(); ++block)
    squares += std::pow((after[block] - before[block]) / level_of(*this, block), 2);
  return before.empty() ? 0 : std::sqrt(squares / static_cast<double>(before.size()));
}

std::optional<int> Response::lag() const {
  constexpr double shown = 0.9;
  const auto found = std::ranges::find_if(frames, [&](const Blocks& frame) { return progress(frame) >= shown; });
  return found == frames.end() ? std::nullopt : std::optional(static_cast<int>(found - frames.begin()) + 1);
}

Response Response::without(const Response& part) const {
  const auto take_away = [&](Blocks& blocks, const Blocks& of_part) {
    for (std::size_t block = 0; block < blocks.size(); ++block)
      blocks[block] -= of_part[block] - std::min(part.before[block], part.after[block]);
  };
  Response rest = *this;
  take_away(rest.before, part.before);
  take_away(rest.after, part.after);
  for (std::size_t frame = 0; frame < frames.size(); ++frame)
    take_away(rest.frames[frame], frame < part.frames.size() ? part.frames[frame] : part.after);
  return rest;
}

}  // namespace rushlight::bench
