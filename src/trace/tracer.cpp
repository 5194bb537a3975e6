// A frame of either ray tracer: follow the scene, sample every pixel, develop.
#include "trace/tracer.hpp"

#include <chrono>
#include <mutex>

#include <tbb/info.h>
#include <tbb/task_arena.h>

#include "trace/camera_rays.hpp"
#include "trace/denoise.hpp"
#include "trace/integrators.hpp"
#include "trace/labels.hpp"
#include "view/develop.hpp"

namespace rushlight::trace {
namespace {

struct Method {
  vec4 (*trace)(const Lighting&, const TraceOptions&, const CameraSample&);
  Lights::Points points;
  int default_samples;
  int default_bounces;
  /// Whether each pixel has sample points of its own. With the same in all, edges have no noise.
  bool jitters;
};

constexpr Method whitted{trace_whitted, Lights::Points::listed, 4, 12, false};
constexpr Method path{trace_path, Lights::Points::sampled, 64, 12, true};

/// Far above any real light, and low enough that sums and filters of it stay finite.
constexpr float brightest = 1e30f;

/// Hammersley's points, centred in their cells: one sample is at the pixel's centre, and four are a rotated grid.
vec2 fixed_point(int index, int count) {
  double inverse = 0, digit = 0.5;
  for (int bits = index; bits != 0; bits /= 2, digit /= 2) inverse += digit * (bits % 2);
  return glm::fract(dvec2(index + 0.5, inverse * count + 0.5) / static_cast<double>(count));
}

/// Tells the shot how many of the tiles are done.
class Progress {
 public:
  explicit Progress(const Shot& shot)
      : shot_(shot), total_(tiles_along(shot.size.width) * tiles_along(shot.size.height)) {}

  void finish_tile() {
    constexpr int most_reports = 1000;
    if (!shot_.progress) return;
    const int done = ++done_;
    if (done % (total_ / most_reports + 1) != 0 && done != total_) return;
    const std::scoped_lock lock(mutex_);
    shot_.progress(static_cast<double>(done_) / total_);
  }

 private:
  const Shot& shot_;
  int total_;
  std::atomic<int> done_ = 0;
  std::mutex mutex_;
};

/// The means over each pixel's samples. The guides are for the denoiser.
struct Film {
  Image light, albedo, normal;
};

Film expose(const Method& method, const Lighting& lighting, const Job& job) {
  const Shot& shot = job.shot;
  const TraceOptions options{shot.samples.value_or(method.default_samples),
                             shot.bounces.value_or(method.default_bounces), mix_bits(shot.seed + 1)};
  Film film{Image(shot.size, 4, PixelType::float32)};
  if (shot.denoise) film.albedo = film.normal = Image(shot.size, 3, PixelType::float32);
  auto* light = reinterpret_cast<vec4*>(film.light.bytes().data());
  auto* albedo = reinterpret_cast<vec3*>(film.albedo.bytes().data());
  auto* normal = reinterpret_cast<vec3*>(film.normal.bytes().data());
  const float share = 1 / static_cast<float>(options.samples);

  Progress progress(shot);
  for_each_tile(lighting.world, job.projection, [&](Tile& tile) {
    std::array<dvec4, Tile::area> sums{};
    std::array<std::uint32_t, Tile::area> seeds;
    for (int index = 0; index < Tile::area; ++index) {
      seeds[index] = mix_bits(options.seed ^ mix_bits(tile.pixel(index).y * 2 * Image::max_side + tile.pixel(index).x));
    }
    for (int sample = 0; sample < options.samples; ++sample) {
      std::array<vec2, Tile::area> points;
      points.fill(fixed_point(sample, options.samples));
      for (int index = 0; method.jitters && index < Tile::area; ++index)
        points[index] = Sampler(seeds[index], sample).square();
      tile.trace(points);
      tile.for_each_pixel([&](int index, std::size_t place) {
        const CameraSample seen{tile.ray(index), tile.hit(index), tile.pixel(index), seeds[index],
                                static_cast<std::uint32_t>(sample)};
        // Only overflow gives a NaN, so it counts as the brightest.
        const vec4 value = method.trace(lighting, options, seen);
        for (int channel = 0; channel < 4; ++channel)
          sums[index][channel] += value[channel] < brightest ? value[channel] : brightest;
        if (!shot.denoise || !seen.hit) return;
        const Surface surface = surface_at(lighting.world, seen.ray, seen.hit);
        albedo[place] += surface.reflectance.base_color * share;
        normal[place] += surface.normal * share;
      });
    }
    tile.for_each_pixel(
        [&](int index, std::size_t place) { light[place] = sums[index] / static_cast<double>(options.samples); });
    progress.finish_tile();
  });
  return film;
}

class Tracer final : public Backend {
 public:
  explicit Tracer(const Method& method) : method_(method) {}

  std::shared_ptr<FrameResult> render(const Job& job) override {
    const auto start = std::chrono::steady_clock::now();
    if (job.shot.denoise) require_denoiser();
    const int cores = tbb::info::default_concurrency();
    const int threads = job.shot.threads == 0 ? cores : std::min(job.shot.threads, cores);
    if (!arena_ || arena_->max_concurrency() != threads) arena_.emplace(threads);
    auto result = std::make_shared<FrameResult>();
    arena_->execute([&] {
      follow(job);
      draw_labels(known_->world, job, *result);
      if (job.wants("light") || job.wants("picture")) draw_light(job, *result);
    });
    result->stats.device = fmt::format("CPU, {} {}", threads, threads == 1 ? "thread" : "threads");
    result->stats.cpu_ms = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    return result;
  }

 private:
  /// What has been built for a scene.
  struct Known {
    std::uint32_t identity;
    World world;
    Lights lights;
    ChangeCursor light_cursor;
    float light_scale = -1;
  };

  void follow(const Job& job) {
    // Held aside meanwhile, so that after an error the next frame starts afresh.
    std::unique_ptr<Known> known = std::move(known_);
    if (!known || known->identity != job.scene.identity) known = std::make_unique<Known>(Known{job.scene.identity});
    const bool new_glow = known->world.update(job.scene, job.settings.emission_scale, !job.elapsed_seconds);
    if (new_glow || job.scene.lights.changed_since(known->light_cursor) ||
        known->light_scale != job.settings.light_scale) {
      job.scene.lights.for_each_change(known->light_cursor, [](std::uint32_t, const LightRecord*) {});
      known->light_scale = job.settings.light_scale;
      known->lights = Lights(job.scene, known->world, known->light_scale, method_.points);
    }
    known_ = std::move(known);
  }

  void draw_light(const Job& job, FrameResult& result) {
    sky_.update(job.environment);
    Film film = expose(method_, {known_->world, known_->lights, sky_, job.environment.backdrop}, job);
    if (job.shot.denoise) denoise(film.light, film.albedo, film.normal, meter(film.light), arena_->max_concurrency());
    if (job.wants("picture")) result.images["picture"] = develop(film.light, job.exposure, job.settings);
    if (job.wants("light")) result.images["light"] = std::move(film.light);
  }

  const Method& method_;
  std::optional<tbb::task_arena> arena_;
  std::unique_ptr<Known> known_;
  Sky sky_;
};

}  // namespace

std::unique_ptr<Backend> make_tracer(RendererKind kind) {
  return std::make_unique<Tracer>(kind == RendererKind::whitted ? whitted : path);
}

}  // namespace rushlight::trace
