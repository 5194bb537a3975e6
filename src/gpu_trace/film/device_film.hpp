#pragma once

#include "gpu_trace/film/wave_size.hpp"
#include "gpu_trace/integrator.hpp"
#include "trace/film/passes.hpp"

namespace rushlight::gpu_trace {

/// What lasts of a film between jobs.
struct FilmStore {
  /// With no samples.
  void reset(gpu::FrameGraph& graph, Size picture, int first);

  Size size{0, 0};
  int first_sample = 0;
  std::shared_ptr<gpu::Buffer> pixels;  ///< A FilmPixel for each, tile by tile. Undefined in a tile with no samples.
  std::vector<std::uint32_t> counts;    ///< Of each tile's samples.
};

/// A film's pixels in rows, in the graph of one submission.
struct ResolvedFilm {
  gpu::BufferId light, errors;
  gpu::BufferId counts;  ///< By tile.
};

/// Adds samples to a film on the GPU, a wave at a time.
class DeviceFilm final : public trace::OpenFilm {
 public:
  DeviceFilm(Work& work, FilmStore& store, Integrator& integrator, WaveSize& wave_size)
      : work_(work), store_(store), integrator_(integrator), wave_size_(wave_size) {}

  void load(trace::Film film) override;
  const trace::Film& fetch() override;
  std::vector<std::int64_t> sample_counts() const override { return {store_.counts.begin(), store_.counts.end()}; }
  double noise() override;
  bool trace_training_paths(std::uint32_t seed, std::span<trace::GuideRecord> records, trace::Pacing& pacing) override {
    work_.go_to(0);
    return integrator_.record_paths(work_, seed, records, pacing);
  }
  void use_guide(const trace::PathGuide& guide) override { work_.guide = &guide; }
  void add_samples(int samples, trace::Pacing& pacing) override;
  bool adds_evenly() const override { return true; }
  double compiling_seconds() const override { return work_.graph.compiling_seconds(); }
  const char* change_since(std::uint32_t version) override;

  ResolvedFilm resolve();
  /// Returns the download for noise_from().
  int add_noise(const ResolvedFilm& film);
  static double noise_from(std::span<const std::byte> download);

 private:
  std::optional<Wave> plan_wave(std::uint32_t samples);
  /// Returns how many samples of tiles it adds.
  std::int64_t add_wave(const Wave& wave);

  Work& work_;
  FilmStore& store_;
  Integrator& integrator_;
  WaveSize& wave_size_;
  std::optional<trace::Film> fetched_;
};

}  // namespace rushlight::gpu_trace
