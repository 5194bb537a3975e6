#pragma once

#include "gpu/descriptors.hpp"
#include "gpu/frame_graph.hpp"
#include "gpu/frame_resources.hpp"

namespace rushlight::gpu {

/// What one frame in flight owns: commands, descriptors, timestamps, staging memory, and a hold on its resources.
class Submission {
 public:
  explicit Submission(std::shared_ptr<Device> device);
  Submission(const Submission&) = delete;
  ~Submission();

  struct Staged {
    std::shared_ptr<Buffer> buffer;
    std::size_t offset;
  };
  /// Host memory that lasts until the frame is done.
  Staged stage(std::size_t bytes);

  VkCommandBuffer begin();
  /// The commands from here on go to the queue apart from those before.
  VkCommandBuffer begin_part();
  /// The same, and they wait for the frame's Handover. That wait is in no section's time.
  VkCommandBuffer begin_waiting_part();
  Descriptors& descriptors() { return *descriptors_; }
  /// Ends the section before, and starts this one.
  void start_section(std::string_view name);
  void submit(FrameResources resources, std::shared_ptr<Ticket> ticket);

  bool is_done() const;
  /// Waits for the frame, if one is running, completes its ticket and lets go of its resources.
  void finish();

 private:
  Submission() = default;
  void read_timestamps();

  std::shared_ptr<Device> device_;
  VkCommandPool command_pool_ = nullptr;
  std::vector<VkCommandBuffer> parts_;
  std::size_t parts_used_ = 0;
  VkCommandBuffer waiting_part_ = nullptr;
  VkCommandBuffer commands_ = nullptr;  ///< The last of those used.
  VkQueryPool timestamps_ = nullptr;
  VkFence fence_ = nullptr;
  std::optional<Descriptors> descriptors_;
  std::vector<std::shared_ptr<Buffer>> staging_;
  std::size_t staging_chunk_ = 0;
  std::size_t staging_used_ = 0;
  std::vector<std::string_view> sections_;
  FrameResources resources_;
  std::shared_ptr<Ticket> ticket_;
};

}  // namespace rushlight::gpu
