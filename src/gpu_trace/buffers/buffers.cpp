#include "gpu_trace/buffers/buffers.hpp"

#include <cstring>

#include "gpu_scene/backdrop/mattes.hpp"
#include "optics/subject.h"
#include "shaders/gpu_trace.hpp"
#include "view/positions.hpp"

namespace rushlight::gpu_trace {
namespace {

/// With room for so many four-byte channels in each pixel.
gpu::BufferId pixel_buffer(Work& work, int channels) {
  return work.graph.buffer(sizeof(float) * channels * work.job.shot.size.width * work.job.shot.size.height);
}

/// Any pixel may see an unlit surface at some moment, so every tile counts as having an edge of one.
std::shared_ptr<gpu::Buffer> trace_blurred_unlit(Work& work, DeviceFilm& film, SampleSet samples) {
  gpu::FrameGraph& graph = work.graph;
  const std::size_t bytes = sizeof(vec4) * work.job.shot.size.width * work.job.shot.size.height;
  const std::shared_ptr<gpu::Buffer> kept_means = graph.lasting_buffer(bytes), kept = graph.lasting_buffer(bytes);
  const std::int64_t most = std::max<std::int64_t>(std::ranges::max(film.sample_counts()), 1);
  for (std::uint32_t sample = 0; sample < most; ++sample) {
    work.go_to_sample(std::int64_t{samples.film_start} + sample);
    const FrameScene& scene = work.scene();
    const ResolvedFilm resolved = film.resolve();
    graph.section("unlit");
    const gpu::BufferId means = graph.import(kept_means), unlit = graph.import(kept);
    const gpu::BufferId kinds = graph.buffer(resolved.counts.bytes), faults = work.faults();
    graph.fill(kinds, SOME_UNLIT | SOME_LIT);
    scene.tracing(graph, shaders::trace_unlit)
        .variant_at(billboards_variant, scene.world.billboards.count > 0)
        .variant_at(decals_variant, scene.world.decals.any)
        .read(resolved.counts, resolved.light)
        .write(means, unlit, kinds, faults)
        .constants(samples, sample, sample + 1)
        .cost(nanoseconds_per_ray)
        .cover(work.job.shot.size);
  }
  work.run();
  return kept;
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
  if (!needs_label(job, "depth") && !job.wants("normal") && !job.wants("albedo") && !needs_label(job, "id")) return;
  const FrameScene& scene = work.scene();
  work.graph.section("labels");
  const gpu::BufferId depth = pixel_buffer(work, 1), normal = pixel_buffer(work, 3), albedo = pixel_buffer(work, 3);
  const gpu::BufferId id = pixel_buffer(work, 1), faults = work.faults();
  scene.tracing(work.graph, shaders::trace_labels)
      .variant_at(decals_variant, scene.world.decals.any)
      .write(depth, normal, albedo, id, faults)
      .cost(nanoseconds_per_ray)
      .cover(job.shot.size);
  if (needs_label(job, "depth")) downloads.add(result.images["depth"], depth, 1);
  if (job.wants("normal")) downloads.add(result.images["normal"], normal, 3);
  if (job.wants("albedo")) downloads.add(result.images["albedo"], albedo, 3);
  if (needs_label(job, "id")) downloads.add(result.images["id"], id, 1, PixelType::uint32);
}

void add_guides(Work& work, int light_samples, Downloads& downloads, trace::Guides& guides) {
  gpu::FrameGraph& graph = work.graph;
  const int samples = std::clamp(light_samples, 1, trace::Guides::most_samples);
  const int together = work.job.shutter ? 1 : samples;
  const std::array images{&guides.albedo, &guides.normal, &guides.depth, &guides.emission};
  std::array<std::shared_ptr<gpu::Buffer>, images.size()> kept;
  std::ranges::transform(images, kept.begin(),
                         [&](Image* image) { return graph.lasting_buffer(image->bytes().size()); });
  std::array<gpu::BufferId, images.size()> sums;
  for (int first = 0; first < samples; first += together) {
    work.go_to_sample(first);
    const FrameScene& scene = work.scene();
    graph.section("guides");
    std::ranges::transform(kept, sums.begin(), [&](const auto& buffer) { return graph.import(buffer); });
    const gpu::BufferId faults = work.faults();
    scene.tracing(graph, shaders::trace_guides)
        .variant_at(billboards_variant, scene.world.billboards.count > 0)
        .variant_at(decals_variant, scene.world.decals.any)
        .write(sums[0], sums[1], sums[2], sums[3], faults)
        .constants(samples, first, first + together)
        .cost(together * nanoseconds_per_ray)
        .cover(work.job.shot.size);
  }
  for (std::size_t index = 0; index < images.size(); ++index)
    downloads.add(*images[index], sums[index], images[index]->channels());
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
      .variant_at(billboards_variant, scene.world.billboards.count > 0)
      .variant_at(decals_variant, scene.world.decals.any)
      .read(film.counts, film.light)
      .write(histogram, faults)
      .constants(samples)
      .cover(Size{(size.width + stride - 1) / stride, (size.height + stride - 1) / stride});
  return histogram;
}

std::shared_ptr<gpu::Buffer> trace_unlit(Work& work, DeviceFilm& film, SampleSet samples) {
  if (work.job.shutter) return trace_blurred_unlit(work, film, samples);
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
        .variant_at(billboards_variant, scene.world.billboards.count > 0)
        .variant_at(decals_variant, scene.world.decals.any)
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
  const DeviceMattes traced =
      *add_mattes(work.graph, work.posed(),
                  {scene.world, scene.origin, [&] { return scene.trees; }, start_pass, work.stats.samples});
  const int download = work.graph.download(traced.pixels);
  const Size size = work.job.shot.size;
  Mattes mattes{traced.backdrop, std::vector<Matte>(static_cast<std::size_t>(size.width) * size.height)};
  std::memcpy(mattes.pixels.data(), work.run()->bytes(download).data(), mattes.pixels.size() * sizeof(Matte));
  return mattes;
}

}  // namespace rushlight::gpu_trace
