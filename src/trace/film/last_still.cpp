#include "trace/film/last_still.hpp"

#include <utility>

namespace rushlight::trace {

std::optional<LastStill::Key> LastStill::key_of(const Job& job, const TraceOptions& options) {
  const SceneData& scene = job.scene;
  if (job.elapsed_seconds || job.shutter || !job.shot.film.start_from.empty()) return std::nullopt;
  return Key{scene.identity,
             {scene.meshes.now().position, scene.textures.now().position, scene.materials.now().position,
              scene.objects.now().position, scene.lights.now().position, scene.profiles.now().position,
              scene.fogs.now().position, scene.decals.now().position, scene.billboards.now().position},
             job.settings,
             job.projection,
             job.environment.map,
             job.environment.scale,
             job.environment.backdrop,
             job.shot.film.first_sample,
             options.bounces,
             options.seed,
             has_code_that_reads_time(scene) ? scene.time : 0};
}

bool LastStill::is_continued_by(const Job& job, const TraceOptions& options) {
  const std::optional<Key> last = std::exchange(key_, std::nullopt);
  return last && options.samples > samples_ && last == key_of(job, options);
}

void LastStill::remember(const Job& job, const TraceOptions& options) {
  key_ = key_of(job, options);
  samples_ = options.samples;
}

}  // namespace rushlight::trace
