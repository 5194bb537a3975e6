#include "gpu_trace/film/develop.hpp"

#include <cstring>

#include "shaders/gpu_trace.hpp"
#include "view/backdrop.hpp"
#include "view/develop.hpp"

namespace rushlight::gpu_trace {
namespace {

/// The film's light on the CPU, denoised if the job asks.
Image light_on_cpu(Work& work, DeviceFilm& film, SampleSet samples, bool shows_scene, Downloads& downloads) {
  Image light, errors;
  trace::Guides guides(work.job.shot.size);
  if (work.job.shot.denoise && shows_scene)
    add_guides(work, samples.is_whitted ? work.options.samples : work.stats.samples, downloads, guides);
  const ResolvedFilm resolved = film.resolve();
  downloads.add(light, resolved.light, 4);
  if (!samples.is_whitted) downloads.add(errors, resolved.errors, 1);
  downloads.run();
  if (work.job.shot.denoise) trace::denoise(light, guides, errors);
  return light;
}

float metered_exposure(Work& work, const ResolvedFilm& film, SampleSet samples) {
  const int download = work.graph.download(add_meter(work, film, samples));
  Histogram readings{};
  std::memcpy(readings.data(), work.run()->bytes(download).data(), sizeof readings);
  return exposure_for_subject(readings, work.job);
}

gpu::BufferId add_picture(Work& work, gpu::BufferId light, const std::shared_ptr<gpu::Buffer>& unlit, float exposure) {
  gpu::FrameGraph& graph = work.graph;
  const SettingValues& settings = work.job.settings;
  graph.section("tone map");
  const gpu::BufferId picture = graph.buffer(light.bytes / sizeof(float)), own = unlit ? graph.import(unlit) : light;
  graph.compute(shaders::develop_film)
      .read(light, own)
      .write(picture)
      .constants(work.job.shot.size, exposure * std::exp2(settings.exposure_compensation),
                 static_cast<std::uint32_t>(settings.tonemap), std::uint32_t{unlit != nullptr},
                 std::uint32_t{has_night_vision(settings)})
      .cover(work.job.shot.size);
  return picture;
}

/// Makes the picture on the CPU, and puts the ground's shadow into the light.
void finish_over_backdrop(Work& work, Image& light, const std::shared_ptr<gpu::Buffer>& unlit, float exposure,
                          const Mattes& mattes, Downloads& downloads, FrameResult& result) {
  Image own_unlit;
  if (unlit) {
    downloads.add(own_unlit, work.graph.import(unlit), 4);
    downloads.run();
  }
  if (work.job.wants("picture"))
    result.images["picture"] = develop(light, exposure, work.job.settings, own_unlit, mattes);
  if (work.job.wants("light")) add_ground(light, mattes);
}

}  // namespace

void develop_film(Work& work, DeviceFilm& film, SampleSet samples, bool shows_scene, Downloads& downloads,
                  FrameResult& result) {
  const Job& job = work.job;
  // Nothing that is traced now would line up with a film that does not show the scene.
  const auto mattes_at = [&](double share) {
    work.go_to(share);
    return trace_mattes(work);
  };
  const bool shows_light = job.wants("picture") || job.wants("light");
  const Mattes mattes = shows_scene && shows_light ? mattes_over_shutter(job, mattes_at) : Mattes();
  const bool has_mattes = !mattes.pixels.empty();
  Image own_light = job.shot.denoise || !shows_scene || has_mattes
                        ? light_on_cpu(work, film, samples, shows_scene, downloads)
                        : Image();
  const auto with_own_light = [&](ResolvedFilm resolved) {
    if (own_light.channels() > 0) resolved.light = work.graph.upload(own_light.bytes());
    return resolved;
  };
  std::shared_ptr<gpu::Buffer> unlit;
  float exposure = 0;
  if (job.wants("picture")) {
    work.go_to(0);
    if (shows_scene && work.scene().world.has(UNLIT)) unlit = trace_unlit(work, film, samples);
    work.go_to(0);
    exposure = !shows_scene && !job.settings.exposure_ev100 ? meter(own_light)
               : job.exposure                               ? *job.exposure
                              : metered_exposure(work, with_own_light(film.resolve()), samples);
    work.stats.exposure = ev100_from_exposure(exposure);
  }

  if (has_mattes) finish_over_backdrop(work, own_light, unlit, exposure, mattes, downloads, result);

  const ResolvedFilm resolved = film.resolve();
  const int noise = samples.is_whitted ? 0 : film.add_noise(resolved);
  if (job.wants("picture") && !has_mattes)
    downloads.add(result.images["picture"], add_picture(work, with_own_light(resolved).light, unlit, exposure), 4,
                  PixelType::uint8);
  if (job.wants("error")) downloads.add(result.images["error"], resolved.errors, 1);
  if (job.wants("light") && own_light.channels() > 0) {
    result.images["light"] = std::move(own_light);
  } else if (job.wants("light")) {
    downloads.add(result.images["light"], resolved.light, 4);
  }
  const std::shared_ptr<gpu::Ticket> ticket = downloads.run();
  if (!samples.is_whitted) work.stats.noise = DeviceFilm::noise_from(ticket->bytes(noise));
}

}  // namespace rushlight::gpu_trace
