#include "error/reference.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "error/reference_file.hpp"
#include "frames.hpp"
#include "image/flip.hpp"
#include "scene/scene_data.hpp"
#include "trace/film/fingerprint.hpp"
#include "view/develop.hpp"

namespace rushlight::bench {
namespace {

/// Raise it when the path tracer converges to other pictures, which no fingerprint of a scene can tell.
constexpr int reference_version = 1;
constexpr int first_reference_samples = 256, most_reference_samples = 16384;

/// A hash of all that the reference depends on.
std::string file_name_for(const Scene& scene, const Shot& shot, const SettingValues& settings) {
  const SceneData& data = SceneData::of(scene);
  const Camera camera = camera_of(scene, {.camera = shot.camera, .size = shot.size});
  const Job job{data, shot, settings, make_projection(data, camera, shot.size),
                EnvironmentSource().choose(data, settings)};
  std::string parts = fmt::format("{} {} {} {}", reference_version, scene.settings().get("exposure"),
                                  settings.exposure_compensation, scene.settings().get("tonemap"));
  for (const std::uint32_t part : trace::fingerprint_of(job, shot.bounces.value_or(-1)))
    parts += fmt::format(" {}", part);
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a, which is the same on every platform.
  for (const char letter : parts) hash = (hash ^ static_cast<std::uint8_t>(letter)) * 0x100000001b3;
  return fmt::format("{}x{}-{:016x}.exr", shot.size.width, shot.size.height, hash);
}

Reference trace_reference(Renderer& tracer, const Scene& scene, Shot shot, const SettingValues& settings) {
  shot.denoise = true;
  shot.buffers = {"light", "picture"};
  const Frame first = tracer.render_still(scene, shot);
  Reference reference{.light = first.image("light"),
                      .exposure = optics::exposure_from_ev100(static_cast<float>(first.stats().exposure)),
                      .samples = first.stats().samples};
  shot.buffers = {"light"};
  ++shot.seed;
  const Frame second = tracer.render_still(scene, shot);
  reference.noise = compare_images(develop(second.image("light"), reference.exposure, settings),
                                   develop(reference.light, reference.exposure, settings))
                        .flip;
  const std::span<float> mean = reference.light.values<float>();
  std::ranges::transform(mean, second.image("light").values<float>(), mean.begin(),
                         [](float one, float other) { return (one + other) / 2; });
  return reference;
}

/// A denoised picture's FLIP falls about as the fourth root of its samples.
int samples_after(const std::optional<Reference>& last) {
  constexpr double margin = 1.3;
  if (!last) return first_reference_samples;
  const double needed = last->samples * margin * std::pow(last->noise / reference_noise_limit, 4);
  return static_cast<int>(std::min<double>(std::max(needed, 2.0 * last->samples), most_reference_samples));
}

}  // namespace

Reference find_reference(const Scene& scene, const Shot& shot, const std::filesystem::path& cache) {
  const SettingValues settings = values_of(scene.settings());
  const std::filesystem::path path = cache.empty() ? cache : cache / file_name_for(scene, shot, settings);
  std::optional<Reference> reference = read_reference(path, shot.size);
  const int enough = shot.samples.value_or(most_reference_samples);
  Renderer tracer(RendererKind::path);
  for (int asked = reference ? reference->samples : 0;
       asked < enough && !(reference && reference->noise < reference_noise_limit);) {
    Shot next = shot;
    next.samples = asked = shot.samples.value_or(samples_after(reference));
    reference = trace_reference(tracer, scene, next, settings);
    if (reference->samples < asked) asked = enough;  // The user's `limit` settings stopped it.
    if (path.empty()) continue;
    try {
      write_reference(path, *reference);
      // So that this run's figures are those of the next.
      if (std::optional<Reference> stored = read_reference(path, shot.size)) reference = std::move(stored);
    } catch (const std::exception& error) {
      warn("the reference is not kept: {}", error.what());
    }
  }
  return std::move(reference).value();
}

}  // namespace rushlight::bench
