#include "renderer/tracers.hpp"

#include <chrono>

#include "core/error.hpp"
#include "gpu_trace/tracer.hpp"
#include "os/files.hpp"
#include "scene/scene_data.hpp"
#include "trace/tracer.hpp"
#include "view/positions.hpp"
#include "view/shutter.hpp"

namespace rushlight {
namespace {

bool shows_hierarchy(const std::string& buffer) {
  return std::ranges::count(trace::tracer_buffers, buffer, &BufferKind::name) > 0;
}

/// What decides whether a job is too much for a GPU, but for edits to its scene.
struct Demands {
  explicit Demands(const Job& job) : scene(job.scene.identity), size(job.shot.size), settings(job.settings) {}
  bool operator==(const Demands&) const = default;

  std::uint32_t scene;
  Size size;
  SettingValues settings;
};

/// How far a job has got, for another back end to take it over.
class Handover {
 public:
  explicit Handover(const Job& job) : job_(job), checkpoint_time_(checkpoint_time()) {}

  std::shared_ptr<FrameResult> finish_on(Backend& backend) const {
    if (job_.shutter) job_.shutter->pose(job_, 0);
    Shot shot = job_.shot;
    if (checkpoint_time() != checkpoint_time_ && std::filesystem::exists(shot.film.checkpoint))
      shot.film.start_from = {shot.film.checkpoint};
    SettingValues settings = job_.settings;
    const std::chrono::duration<float> taken = std::chrono::steady_clock::now() - start_;
    if (settings.time_limit > 0) settings.time_limit = std::max(settings.time_limit - taken.count(), 1e-6f);
    return backend.render({job_.scene, shot, settings, job_.projection, job_.environment, job_.exposure,
                           job_.elapsed_seconds, job_.ground, job_.shutter});
  }

 private:
  std::int64_t checkpoint_time() const { return write_time_of(job_.shot.film.checkpoint); }

  const Job& job_;
  std::int64_t checkpoint_time_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

class EitherTracer final : public Backend {
 public:
  explicit EitherTracer(RendererKind kind) : kind_(kind), cpu_(trace::make_tracer(kind)) {}

  std::shared_ptr<FrameResult> render(const Job& job) override {
    std::shared_ptr<FrameResult> result = render_on_either(job);
    add_positions(job, *result);
    return result;
  }

 private:
  std::shared_ptr<FrameResult> render_on_either(const Job& job) {
    const MaterialShader* shader = find_shader_in_use(job.scene, [](const BoundCode&) { return true; });
    const bool is_automatic = job.settings.tracer_backend == TracerBackend::automatic && !shader;
    const bool only_hierarchy = !trace::wants_light(job) && std::ranges::all_of(job.shot.buffers, shows_hierarchy);
    if (shader && !only_hierarchy) require_device(job, *shader);
    if (job.settings.tracer_backend == TracerBackend::cpu || (only_hierarchy && !job.shot.buffers.empty()) ||
        (is_automatic && failed_ == Demands(job)) || !open_device(job.settings.device, is_automatic))
      return cpu_->render(job);
    const Handover handover(job);
    try {
      return render_on_device(job);
    } catch (const Error& error) {
      // A device that was lost is opened anew.
      if (error.code() == ErrorCode::device) chosen_.reset();
      if (!is_automatic || !gpu_trace::is_fault_of_device(error)) throw;
      warn("going on with the CPU: {}", error.what());
    }
    failed_.emplace(job);
    return handover.finish_on(*cpu_);
  }

  /// Any Vulkan device will do for a shader, a software one too.
  void require_device(const Job& job, const MaterialShader& shader) {
    if (job.settings.tracer_backend == TracerBackend::cpu) {
      fail(ErrorCode::invalid_argument,
           "tracer.backend=cpu cannot run a material's shader, such as {}; use auto or vulkan", shader.name);
    }
    at_place(shader.name + " needs Vulkan", [&] { open_device(job.settings.device, /*automatic=*/false); });
  }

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
    if (job.shutter) job.shutter->pose(job, 0);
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
  std::optional<Demands> failed_;                       ///< Those of the last job that the GPU could not do.
};

}  // namespace

std::unique_ptr<Backend> make_either_tracer(RendererKind kind) {
  return std::make_unique<EitherTracer>(kind);
}

}  // namespace rushlight
