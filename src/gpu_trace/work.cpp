#include "gpu_trace/work.hpp"

#include <chrono>

#include "core/error.hpp"
#include "view/shutter.hpp"

namespace rushlight::gpu_trace {

void Work::go_to(double share) {
  if (!job.shutter) return;
  if (is_recording()) run();
  posed_.emplace(job.shutter->pose(job, share));
}

void Work::go_to_sample(std::int64_t sample) {
  go_to(Shutter::share_of_sample(options.seed, sample));
}

const FrameScene& Work::scene() {
  if (!scene_) {
    scene_.emplace();  // It is recording from here on, even if the copy throws.
    *scene_ = copy_.in(graph, posed(), options);
  }
  return *scene_;
}

gpu::BufferId Work::faults(int which) {
  gpu::BufferId& word = faults_.at(which);
  if (!word) graph.fill(word = graph.buffer(sizeof(std::uint32_t)));
  return word;
}

Work::Submitted Work::submit() {
  Submitted submitted;
  for (const gpu::BufferId word : std::exchange(faults_, {})) {
    if (word) submitted.faults.push_back(graph.download(word));
  }
  submitted.ticket = graph.submit(job.shot.time_passes ? gpu::Timing::sections : gpu::Timing::whole);
  scene_.reset();
  return submitted;
}

double Work::finish(const Submitted& submitted) {
  const auto start = std::chrono::steady_clock::now();
  const double before = stats.gpu_ms;
  for (const auto& [name, ms] : submitted.ticket->timings()) add_gpu_time(stats, name, ms, job.shot.time_passes);
  waited_ms += std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  for (const int word : submitted.faults) {
    if (submitted.ticket->bytes(word)[0] == std::byte{0}) continue;
    fail(ErrorCode::limit, "a ray of this scene takes more steps than {} allows; tracer.backend=cpu has no such limit",
         graph.capabilities().name);
  }
  longest_ms = std::max(longest_ms, stats.gpu_ms - before);
  return stats.gpu_ms - before;
}

std::shared_ptr<gpu::Ticket> Work::run() {
  const Submitted submitted = submit();
  finish(submitted);
  return submitted.ticket;
}

}  // namespace rushlight::gpu_trace
