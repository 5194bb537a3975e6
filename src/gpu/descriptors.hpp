#pragma once

#include <map>

#include "gpu/pipeline.hpp"
#include "gpu/resources.hpp"

namespace rushlight::gpu {

/// The descriptor sets of one frame in flight. Most passes bind what they bound the last time, and get the same set.
class Descriptors {
 public:
  explicit Descriptors(std::shared_ptr<Device> device) : device_(std::move(device)) {}
  Descriptors(const Descriptors&) = delete;
  ~Descriptors();

  /// Call it when no frame is using the sets.
  void start_frame();

  struct BoundImage {
    Image* image;
    int level;
  };
  /// The arguments' offset is given when the set is bound.
  VkDescriptorSet find(const Pipeline& pipeline, const Buffer& arguments, std::span<const BoundImage> images);

 private:
  VkDescriptorSet allocate(VkDescriptorSetLayout layout);

  std::shared_ptr<Device> device_;
  std::vector<VkDescriptorPool> pools_;
  std::map<std::vector<std::uint64_t>, VkDescriptorSet> sets_;
  std::vector<std::uint64_t> key_;
  std::size_t found_in_frame_ = 0;
};

}  // namespace rushlight::gpu
