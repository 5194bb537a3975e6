#include "realtime/realtime.hpp"

#include <chrono>
#include <set>

#include "realtime/batch/batch.hpp"
#include "realtime/ray_cast/ray_cast.hpp"

namespace rushlight::realtime {
namespace {

/// A split screen at 4K fits in one submission, unless that would take more than a quarter of the device's memory.
std::size_t pixels_at_once_on(const gpu::Capabilities& device) {
  return std::min<std::size_t>(device.software ? 1 << 18 : 3840 * 2160, device.memory_bytes / 4 / cast_bytes_per_pixel);
}

class RealtimeBackend : public Backend {
 public:
  explicit RealtimeBackend(std::shared_ptr<const vulkan::Host> host) : host_(std::move(host)) {}

  std::shared_ptr<FrameResult> render(const Job& job) override {
    const auto work = [&](SceneState& scene) {
      ViewState& view = scene.views.of(job.shot.view);
      kept_others_ = kept_others_ || scene.views.size() > 1 || scene.unnumbered;
      Outputs outputs(job);
      add_rounds({session_->graph, session_->sky, scene.world, view, job, 0, outputs},
                 [&] { outputs.submit_rounds(session_->graph); });
      return outputs.submit(session_->graph, host_.get(), session_->spares);
    };
    ++frames_since_eviction_;
    try {
      return with_scene(job, work);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::out_of_memory || !kept_others_) throw;
    }
    // What was kept for other scenes and views is gone now, so this one may fit.
    frames_since_eviction_ = 0;
    return with_scene(job, work);
  }

  std::shared_ptr<BatchResult> render_batch(const Batch& batch) override {
    const Job& first = batch.members.front().job;
    const auto work = [&](SceneState& scene) {
      BatchOutputs outputs(session_->graph, batch, session_->cuda_buffers);
      batch_pixels_ = std::min(batch_pixels_, pixels_at_once_on(session_->graph.capabilities()));
      add_views({session_->graph, session_->sky, scene, batch, outputs, batch_pixels_});
      return outputs.finish();
    };
    ++frames_since_eviction_;
    for (const std::size_t usual = batch_pixels_;; frames_since_eviction_ = 0) {
      try {
        return with_scene(first, work);
      } catch (const Error& error) {
        const bool can_split = batch.members.size() > 1 && batch_pixels_ >= 2 * pixels_of(first);
        if (error.code() != ErrorCode::out_of_memory || (!can_split && !kept_others_)) {
          batch_pixels_ = usual;
          throw;
        }
        if (can_split) batch_pixels_ = std::min(batch_pixels_, batch.members.size() * pixels_of(first)) / 2;
      }
    }
  }

 private:
  template <class Work>
  std::invoke_result_t<Work, SceneState&> with_scene(const Job& job, const Work& work) {
    kept_others_ = false;
    open_session(job.settings.device);
    try {
      // Frames in flight hold the last scene's memory even if it has been destroyed.
      const bool follows_another = session_->scenes.size() > 0 && !session_->scenes.has(job.scene);
      SceneState& scene = session_->scenes.of(job.scene);
      kept_others_ = follows_another || session_->scenes.size() > 1;
      // A new scene has more right to the device's memory than old ones, unless those keep coming back.
      session_->graph.allow_system_memory(!follows_another || frames_since_eviction_ < most_idle_frames);
      session_->graph.save_memory(job.settings.quality == Quality::low);
      const auto start = std::chrono::steady_clock::now();
      const double waited_before = session_->graph.waited_ms();
      scene.world.layer_room.start_pictures();
      auto result = work(scene);
      const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
      const double cpu_ms = taken.count() - (session_->graph.waited_ms() - waited_before);
      // A sequence gets its room a few frames late. So does a host, which may not be kept waiting.
      while (!job.elapsed_seconds && !host_ && scene.world.layer_room.left_some_out()) {
        scene.world.layer_room.start_pictures();
        result = work(scene);
      }
      result->stats.cpu_ms = cpu_ms;
      return result;
    } catch (...) {
      // Half a frame has left the GPU's copy of the scene behind its record here. The next frame starts afresh.
      session_.reset();
      throw;
    }
  }

  /// Scenes may name one device in different ways.
  void open_session(const std::string& choice) {
    if (session_ && (host_ || session_->choices.contains(choice))) return;
    auto opened = std::make_unique<Session>(choice, host_.get());
    if (!session_ || opened->graph.capabilities().uuid != session_->graph.capabilities().uuid)
      session_ = std::move(opened);
    session_->choices.insert(choice);
  }

  /// One device, and all that is on it.
  struct Session {
    Session(const std::string& choice, const vulkan::Host* host)
        : graph(host ? host->device : gpu::open_device(choice)) {}

    std::set<std::string> choices;  ///< The values of the `device` setting that are known to mean it.
    gpu::FrameGraph graph;
    SkyFilter sky;
    std::shared_ptr<SpareImages> spares = std::make_shared<SpareImages>();
    CudaBuffers cuda_buffers;
    PerScene<SceneState> scenes;
  };

  std::shared_ptr<const vulkan::Host> host_;
  std::unique_ptr<Session> session_;
  bool kept_others_ = false;
  std::size_t batch_pixels_ = std::numeric_limits<std::size_t>::max();  ///< It is halved when memory runs out.
  std::uint64_t frames_since_eviction_ = most_idle_frames;
};

}  // namespace

std::unique_ptr<Backend> make_backend(std::shared_ptr<const vulkan::Host> host) {
  return std::make_unique<RealtimeBackend>(std::move(host));
}

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> devices;
  for (const gpu::Capabilities& device : gpu::list_capabilities()) {
    devices.push_back({device.name, device.uuid, device.software, device.missing});
  }
  return devices;
}

}  // namespace rushlight::realtime
