#pragma once

#include "trace/camera/moments.hpp"
#include "trace/film/passes.hpp"
#include "trace/integrators/integrators.hpp"

// The CPU's threads take a picture's samples a tile at a time.
namespace rushlight::trace {

class CpuFilm final : public OpenFilm {
 public:
  CpuFilm(Film& film, const Lighting& lighting, const TraceOptions& options, const Job& job, Moments& moments)
      : film_(film),
        lighting_(lighting),
        options_(options),
        moments_(moments),
        scene_(job.scene),
        projection_(job.projection) {}

  void load(Film film) override { film_ = std::move(film); }
  const Film& fetch() override { return film_; }
  std::vector<std::int64_t> sample_counts() const override;
  double noise() override { return film_.noise(); }
  bool trace_training_paths(std::uint32_t seed, std::span<GuideRecord> records, Pacing& pacing) override;
  void use_guide(const PathGuide& guide) override { guide_ = &guide; }
  void add_samples(int samples, Pacing& pacing) override;
  bool adds_evenly() const override { return false; }
  const char* change_since(std::uint32_t version) override;

 private:
  void add_samples_at_one_moment(const Projection& camera, int samples, Pacing& pacing);
  Film& film_;
  const Lighting& lighting_;
  const TraceOptions& options_;
  Moments& moments_;
  const SceneData& scene_;
  const Projection& projection_;
  const PathGuide* guide_ = nullptr;
};

/// Whitted's picture, in one pass. It uses the image's memory again, if that is of the right size.
void run_whitted_pass(const Lighting& lighting, const TraceOptions& options, const Job& job, Moments& moments,
                      Image& image);

}  // namespace rushlight::trace
