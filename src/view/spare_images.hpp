#pragma once

#include <map>
#include <mutex>
#include <string>
#include <utility>

#include "rushlight/image.hpp"

namespace rushlight {

/// The images of the frame that was dropped last, for the next to fill: new memory would cost a fault for each page.
/// Any thread may drop a frame.
class SpareImages {
 public:
  using Images = std::map<std::string, Image, std::less<>>;

  void keep(Images images) {
    const std::scoped_lock lock(mutex_);
    if (!images.empty()) images_.swap(images);
  }

  /// With undefined content.
  Image take(Size size, int channels, PixelType type) {
    const std::scoped_lock lock(mutex_);
    for (auto& [name, image] : images_) {
      if (image.size() == size && image.channels() == channels && image.type() == type) return std::exchange(image, {});
    }
    return {size, channels, type};
  }

 private:
  std::mutex mutex_;
  Images images_;
};

}  // namespace rushlight
