#pragma once

#include <functional>
#include <future>
#include <list>
#include <optional>

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace rushlight::gpu_scene {

/// Up to this size, building a mesh's meshlets or tree well costs a frame no more than replacing a draft would.
inline constexpr std::size_t most_triangles_without_draft = 64;

/// Builds better versions of drafts on other threads. A result is taken in a frame that was set when it began, however
/// soon it is ready, so that a sequence does not depend on timing.
template <class Draft, class Result>
class Backlog {
 public:
  struct Job {
    std::weak_ptr<Draft> draft;  ///< Letting go of it cancels the job.
    std::function<Result()> build;
    double milliseconds;  ///< About what it takes one core.
  };

  /// Their results come together.
  void start(std::vector<Job> jobs) {
    // A core may have only a millisecond for them in each frame, and may be slow to begin.
    constexpr double spare_frames = 8;
    if (jobs.empty()) return;
    Batch& batch = batches_.emplace_back(Batch{spare_frames});
    for (const Job& job : jobs) batch.frames_left += job.milliseconds;
    batch.results = std::async([all = std::move(jobs)] {
      std::vector<Done> done(all.size());
      tbb::task_arena(tbb::task_arena::automatic, 1, tbb::task_arena::priority::low).execute([&] {
        tbb::parallel_for(std::size_t{0}, all.size(), [&](std::size_t index) {
          if (!all[index].draft.expired())
            done[index] = {all[index].draft, std::make_shared<Result>(all[index].build())};
        });
      });
      return done;
    });
  }

  /// Call it once in each frame. It calls `take(draft, result)` for those that are due, or for `all`.
  template <class Take>
  void collect(bool all, const Take& take) {
    batches_.remove_if([&](Batch& batch) {
      if (--batch.frames_left > 0 && !all) return false;
      for (const auto& [draft, result] : batch.results.get()) {
        if (const std::shared_ptr<Draft> held = draft.lock()) take(*held, result);
      }
      return true;
    });
  }

 private:
  using Done = std::pair<std::weak_ptr<Draft>, std::shared_ptr<const Result>>;
  struct Batch {
    double frames_left;
    std::future<std::vector<Done>> results;
  };

  std::list<Batch> batches_;
};

}  // namespace rushlight::gpu_scene
