#pragma once

#include <map>

#include "gpu/edited_pipelines.hpp"
#include "gpu/schedule.hpp"
#include "gpu/submission.hpp"

namespace rushlight::gpu {

/// Turns passes into Vulkan commands, with the barriers between them.
class Recorder {
 public:
  explicit Recorder(std::shared_ptr<Device> device) : device_(std::move(device)) {}

  void record(std::span<const Step> steps, FrameResources& resources, Submission& submission, Timing timing);
  double compiling_seconds() const { return compiling_seconds_; }

 private:
  struct Arguments {
    const Pipeline* pipeline = nullptr;
    std::uint32_t offset = 0;
  };

  PipelineKey key_of(const Pass& pass) const;
  void compile_edited_shaders(std::span<const Pass* const> passes);
  const Pipeline& pipeline_for(const Pass& pass);
  std::vector<Arguments> upload_arguments(std::span<const Step> steps);
  void check_against_shader(const Pass& pass, const Interface& interface) const;

  /// With an empty step, it ends the frame.
  void place_barrier(const Step& next);

  /// An estimate, for a fast GPU.
  double nanoseconds_of(const Pass& pass) const;
  /// Whether it is a dispatch of a known size that would overfill a submission by itself.
  bool is_too_long(const Pass& pass) const;
  /// Counts some work, in a new submission if this one is full.
  void make_room(double nanoseconds);
  void dispatch_in_bands(const Pass& pass, const Arguments& arguments, std::array<std::uint32_t, 3> groups);

  void bind(const Pass& pass, const Arguments& arguments, VkPipelineBindPoint point);
  void dispatch(const Pass& pass, const Arguments& arguments);
  void draw(const Pass& pass);
  void transfer(const Pass& pass);

  std::shared_ptr<Device> device_;
  std::map<PipelineKey, const Pipeline*> pipelines_;  ///< The logical device's, to be found without its lock.
  EditedPipelines edited_;
  double compiling_seconds_ = 0;
  std::shared_ptr<Buffer> arguments_;

  // While recording.
  FrameResources* resources_ = nullptr;
  Submission* submission_ = nullptr;
  VkCommandBuffer commands_ = nullptr;
  double submitted_nanoseconds_ = 0;
  bool last_step_computed_ = false;
};

}  // namespace rushlight::gpu
