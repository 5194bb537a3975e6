#include "renderer/tracers.hpp"

#include "core/error.hpp"
#include "gpu_trace/tracer.hpp"
#include "scene/scene_data.hpp"
#include "trace/tracer.hpp"

namespace rushlight {
namespace {

bool shows_hierarchy(const std::string& buffer) {
  return std::ranges::count(trace::tracer_buffers, buffer, &BufferKind::name) > 0;
}

class EitherTracer final : public Backend {
 public:
  explicit EitherTracer(RendererKind kind) : kind_(kind), cpu_(trace::make_tracer(kind)) {}

  std::shared_ptr<FrameResult> render(const Job& job) override {
    const bool is_automatic = job.settings.tracer_backend == TracerBackend::automatic;
    const bool only_hierarchy = !trace::wants_light(job) && std::ranges::all_of(job.shot.buffers, shows_hierarchy);
    if (job.settings.tracer_backend == TracerBackend::cpu || (only_hierarchy && !job.shot.buffers.empty()) ||
        (is_automatic && too_large_ == job.scene.identity) || !open_device(job.settings.device, is_automatic))
      return cpu_->render(job);
    try {
      return render_on_device(job);
    } catch (const Error& error) {
      if (!is_automatic || (error.code() != ErrorCode::out_of_memory && error.code() != ErrorCode::limit)) throw;
      warn("going on with the CPU: {}", error.what());
    }
    too_large_ = job.scene.identity;
    return cpu_->render(job);
  }

 private:
  /// Returns whether there is one to trace on. `automatic` takes only a real GPU.
  bool open_device(const std::string& choice, bool automatic) {
    if (chosen_ == std::pair(choice, automatic)) return vulkan_ != nullptr;
    chosen_.reset();
    vulkan_.reset();
    const std::shared_ptr<gpu::Device> device = automatic ? gpu::open_real_gpu(choice) : gpu::open_device(choice);
    if (device) vulkan_ = gpu_trace::make_tracer(kind_, device);
    chosen_ = {choice, automatic};
    return vulkan_ != nullptr;
  }

  /// The buffers of the hierarchy show the CPU's.
  std::shared_ptr<FrameResult> render_on_device(const Job& job) {
    std::shared_ptr<FrameResult> result = vulkan_->render(job);
    Shot shot{.size = job.shot.size, .buffers = {}, .threads = job.shot.threads};
    std::ranges::copy_if(job.shot.buffers, std::back_inserter(shot.buffers), shows_hierarchy);
    if (shot.buffers.empty()) return result;
    result->images.merge(cpu_->render({job.scene, shot, job.settings, job.projection, job.environment, job.exposure,
                                       job.elapsed_seconds})
                             ->images);
    return result;
  }

  RendererKind kind_;
  std::unique_ptr<Backend> cpu_, vulkan_;
  std::optional<std::pair<std::string, bool>> chosen_;  ///< What `vulkan_` was opened for.
  std::optional<std::uint32_t> too_large_;              ///< The identity of a scene that the GPU could not take.
};

}  // namespace

std::unique_ptr<Backend> make_either_tracer(RendererKind kind) {
  return std::make_unique<EitherTracer>(kind);
}

}  // namespace rushlight
