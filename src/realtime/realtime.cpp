#include "realtime/realtime.hpp"

#include <chrono>
#include <set>

#include "realtime/frame.hpp"
#include "realtime/motion_blur/motion_blur.hpp"
#include "view/recent.hpp"
#include "view/shutter.hpp"

namespace rushlight::realtime {
namespace {

/// A small picture's passes do not fill a GPU, so a still's rounds run side by side, as far as memory is cheap.
bool has_room_for_round(const gpu::FrameGraph& graph, std::size_t rounds) {
  constexpr std::size_t most_rounds = 8, most_bytes = 512 << 20;
  return rounds < most_rounds && graph.transient_bytes() / rounds * (rounds + 1) <= most_bytes;
}

class RealtimeBackend : public Backend {
 public:
  explicit RealtimeBackend(std::shared_ptr<const vulkan::Host> host) : host_(std::move(host)) {}

  std::shared_ptr<FrameResult> render(const Job& job) override {
    ++frames_since_eviction_;
    try {
      return render_once(job);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::out_of_memory || !kept_others_) throw;
    }
    // What was kept for other scenes and views is gone now, so this one may fit.
    frames_since_eviction_ = 0;
    return render_once(job);
  }

 private:
  std::shared_ptr<FrameResult> render_once(const Job& job) {
    kept_others_ = false;
    open_session(job.settings.device);
    try {
      // Frames in flight hold the last scene's memory even if it has been destroyed.
      const bool follows_another = session_->scenes.size() > 0 && !session_->scenes.has(job.scene);
      auto& [world, views] = session_->scenes.of(job.scene);
      ViewState& view = views.of(job.shot.view);
      kept_others_ = follows_another || session_->scenes.size() > 1 || views.size() > 1;
      // A new scene has more right to the device's memory than old ones, unless those keep coming back.
      session_->graph.allow_system_memory(!follows_another || frames_since_eviction_ < most_idle_frames);
      return session_->render(job, world, view);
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

  struct OfScene {
    WorldState world;
    PerView<ViewState> views;
  };

  /// One device, and all that is on it.
  struct Session {
    Session(const std::string& choice, const vulkan::Host* given)
        : host(given), graph(host ? host->device : gpu::open_device(choice)) {}

    std::shared_ptr<FrameResult> render(const Job& job, WorldState& world, ViewState& view) {
      const auto start = std::chrono::steady_clock::now();
      const double waited_before = graph.waited_ms();
      Outputs outputs(job);
      for (std::uint32_t round = 0, first_waiting = 0; round < rounds_for(job); ++round) {
        outputs.is_last_round = round + 1 == rounds_for(job);
        const Job posed = job.shutter ? job.shutter->pose(job, shutter_share_of_round(round)) : job;
        add_frame({graph, sky, world, view, posed, round, outputs});
        if (outputs.is_last_round) break;
        if (!job.shot.time_passes && has_room_for_round(graph, round + 1 - first_waiting)) {
          graph.start_strand();
        } else {
          outputs.submit_rounds(graph);
          first_waiting = round + 1;
        }
      }
      const std::shared_ptr<FrameResult> result = outputs.submit(graph, host, spares);
      const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
      result->stats.cpu_ms = taken.count() - (graph.waited_ms() - waited_before);
      return result;
    }

    std::set<std::string> choices;  ///< The values of the `device` setting that are known to mean it.
    const vulkan::Host* host;
    gpu::FrameGraph graph;
    SkyFilter sky;
    std::shared_ptr<SpareImages> spares = std::make_shared<SpareImages>();
    PerScene<OfScene> scenes;
  };

  std::shared_ptr<const vulkan::Host> host_;
  std::unique_ptr<Session> session_;
  bool kept_others_ = false;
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
