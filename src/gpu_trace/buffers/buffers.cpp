#include "gpu_trace/buffers/buffers.hpp"

#include <cstring>

#include "gpu_scene/backdrop/mattes.hpp"
#include "optics/subject.h"
#include "shaders/gpu_trace.hpp"

namespace rushlight::gpu_trace {
namespace {

/// With room for so many four-byte channels in each pixel.
gpu::BufferId pixel_buffer(Work& work, int channels) {
  return work.graph.buffer(sizeof(float) * channels * work.job.shot.size.width * work.job.shot.size.height);
}

}  // namespace

void Downloads::add(Image& image, gpu::BufferId pixels, int channels, PixelType type) {
  work_.graph.section("read back");
  if (image.channels() == 0) image = spares_.take(work_.job.shot.size, channels, type);
  waiting_.emplace_back(&image, work_.graph.download(pixels));
}

std::shared_ptr<gpu::Ticket> Downloads::run() {
  std::shared_ptr<gpu::Ticket> ticket = work_.run();
  for (const auto& [image, download] : std::exchange(waiting_, {})) {
    const std::span<std::byte> to = image->bytes();
    const std::span<const std::byte> from = ticket->bytes(download);
    // One thread copies at a fraction of the memory's speed.
    constexpr std::size_t part_bytes = 1 << 20;
    tbb::parallel_for(std::size_t{0}, to.size(), part_bytes, [&](std::size_t first) {
      std::memcpy(&to[first], &from[first], std::min(part_bytes, to.size() - first));
    });
  }
  return ticket;
}

void add_labels(Work& work, Downloads& downloads, FrameResult& result) {
  const Job& job = work.job;
  if (!job.wants("depth") && !job.wants("normal") && !job.wants("albedo") && !job.wants("id")) return;
  const FrameScene& scene = work.scene();
  work.graph.section("labels");
  const gpu::BufferId depth = pixel_buffer(work, 1), normal = pixel_buffer(work, 3), albedo = pixel_buffer(work, 3);
  const gpu::BufferId id = pixel_buffer(work, 1), faults = work.faults();
  scene.tracing(work.graph, shaders::trace_labels)
      .write(depth, normal, albedo, id, faults)
      .cost(nanoseconds_per_ray)
      .cover(job.shot.size);
  if (job.wants("depth")) downloads.add(result.images["depth"], depth, 1);
  if (job.wants("normal")) downloads.add(result.images["normal"], normal, 3);
  if (job.wants("albedo")) downloads.add(result.images["albedo"], albedo, 3);
  if (job.wants("id")) downloads.add(result.images["id"], id, 1, PixelType::uint32);
}

void add_guides(Work& work, int light_samples, Downloads& downloads, trace::Guides& guides) {
  const FrameScene& scene = work.scene();
  work.graph.section("guides");
  const int samples = std::clamp(light_samples, 1, trace::Guides::most_samples);
  const gpu::BufferId albedo = pixel_buffer(work, 3), normal = pixel_buffer(work, 3), depth = pixel_buffer(work, 1);
  const gpu::BufferId emission = pixel_buffer(work, 1), faults = work.faults();
  scene.tracing(work.graph, shaders::trace_guides)
      .write(albedo, normal, depth, emission, faults)
      .constants(samples)
      .cost(samples * nanoseconds_per_ray)
      .cover(work.job.shot.size);
  downloads.add(guides.albedo, albedo, 3);
  downloads.add(guides.normal, normal, 3);
  downloads.add(guides.depth, depth, 1);
  downloads.add(guides.emission, emission, 1);
}

gpu::BufferId add_meter(Work& work, const ResolvedFilm& film, SampleSet samples) {
  const FrameScene& scene = work.scene();
  gpu::FrameGraph& graph = work.graph;
  graph.section("exposure");
  const gpu::BufferId histogram = graph.buffer(HISTOGRAM_BINS * sizeof(std::uint32_t)), faults = work.faults();
  graph.fill(histogram);
  const Size size = work.job.shot.size;
  const int stride = meter_stride({size.width, size.height});
  scene.tracing(graph, shaders::meter_subject)
      .read(film.counts, film.light)
      .write(histogram, faults)
      .constants(samples)
      .cover(Size{(size.width + stride - 1) / stride, (size.height + stride - 1) / stride});
  return histogram;
}

std::shared_ptr<gpu::Buffer> trace_unlit(Work& work, DeviceFilm& film, SampleSet samples) {
  // Few tiles go on after the first round, and a thread takes these samples one after another.
  constexpr std::uint32_t round_samples = 128;
  const FrameScene& scene = work.scene();
  gpu::FrameGraph& graph = work.graph;
  const ResolvedFilm resolved = film.resolve();
  graph.section("unlit");
  std::shared_ptr<gpu::Buffer> kept = graph.lasting_buffer(resolved.light.bytes);
  const gpu::BufferId unlit = graph.import(kept), means = pixel_buffer(work, 4),
                      kinds = graph.buffer(resolved.counts.bytes);
  const gpu::BufferId faults = work.faults();
  graph.fill(kinds);
  const std::int64_t most = std::max<std::int64_t>(std::ranges::max(film.sample_counts()), 1);
  for (std::uint32_t first = 0, end = FIRST_SUBJECT_SAMPLES; first < most; first = end, end += round_samples) {
    scene.tracing(graph, shaders::trace_unlit)
        .read(resolved.counts, resolved.light)
        .write(means, unlit, kinds, faults)
        .constants(samples, first, end)
        .cost(FIRST_SUBJECT_SAMPLES * nanoseconds_per_ray)
        .cover(work.job.shot.size);
  }
  work.run();
  return kept;
}

Mattes trace_mattes(Work& work) {
  if (!backdrop_of(work.job)) return {};
  const FrameScene& scene = work.scene();
  const gpu::BufferId faults = work.faults();
  const auto start_pass = [&](const Trees&) -> gpu::Pass& {
    return scene.tracing(work.graph, shaders::trace_mattes).write(faults);
  };
  const DeviceMattes traced = *add_mattes(
      work.graph, work.job, {scene.world, scene.origin, [&] { return scene.trees; }, start_pass, work.stats.samples});
  const int download = work.graph.download(traced.pixels);
  const Size size = work.job.shot.size;
  Mattes mattes{traced.backdrop, std::vector<Matte>(static_cast<std::size_t>(size.width) * size.height)};
  std::memcpy(mattes.pixels.data(), work.run()->bytes(download).data(), mattes.pixels.size() * sizeof(Matte));
  return mattes;
}

}  // namespace rushlight::gpu_trace
