#include "realtime/realtime.hpp"

#include <chrono>

#include "realtime/frame.hpp"
#include "view/recent.hpp"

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
    try {
      return render_once(job);
    } catch (const Error& error) {
      // What was kept for other scenes and views is gone now, so this one may fit.
      if (error.code() != ErrorCode::out_of_memory || !kept_others_) throw;
    }
    return render_once(job);
  }

 private:
  std::shared_ptr<FrameResult> render_once(const Job& job) {
    kept_others_ = false;
    if (!session_ || (!host_ && session_->device != job.settings.device)) {
      session_.reset();
      session_ = std::make_unique<Session>(job.settings.device, host_.get());
    }
    try {
      auto& [world, views] = session_->scenes.of(job.scene);
      ViewState& view = views.of(job.shot.view);
      kept_others_ = session_->scenes.size() > 1 || views.size() > 1;
      return session_->render(job, world, view);
    } catch (...) {
      // Half a frame has left the GPU's copy of the scene behind its record here. The next frame starts afresh.
      session_.reset();
      throw;
    }
  }

  struct OfScene {
    WorldState world;
    PerView<ViewState> views;
  };

  /// One device, and all that is on it.
  struct Session {
    Session(const std::string& choice, const vulkan::Host* given)
        : device(choice), host(given), graph(host ? host->device : gpu::open_device(choice)) {}

    std::shared_ptr<FrameResult> render(const Job& job, WorldState& world, ViewState& view) {
      const auto start = std::chrono::steady_clock::now();
      const double waited_before = graph.waited_ms();
      Outputs outputs(job);
      for (std::uint32_t round = 0, first_waiting = 0; round < rounds_for(job); ++round) {
        outputs.is_last_round = round + 1 == rounds_for(job);
        add_frame({graph, sky, world, view, job, round, outputs});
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

    std::string device;
    const vulkan::Host* host;
    gpu::FrameGraph graph;
    SkyFilter sky;
    std::shared_ptr<SpareImages> spares = std::make_shared<SpareImages>();
    PerScene<OfScene> scenes;
  };

  std::shared_ptr<const vulkan::Host> host_;
  std::unique_ptr<Session> session_;
  bool kept_others_ = false;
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
