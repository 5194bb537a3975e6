#include "flat/pipeline.hpp"

#include <chrono>
#include <utility>

#include "flat/compose/compose.hpp"
#include "flat/post/output.hpp"
#include "flat/post/resolve.hpp"

namespace rushlight::flat {
namespace {

template <class Work>
void timed(double& milliseconds, Work&& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  milliseconds += std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

void Pipeline::run(const Job& job) {
  stats_ = {};
  timed(stats_.frame_ms, [&] {
    const Look& look = job.scene.look;
    place_view(job);
    timed(stats_.compose_ms, [&] { list_art(job); });
    bounces_ = look.bounce > 0 || (look.emission_glow > 0 && draws_.has_emission());
    keeps_light_ = bounces_ || !job.has_output();
    timed(stats_.light_ms, [&] { lights_.build(job.scene, viewport_, draws_.tallest(), keeps_light_); });
    prepare_workers(job);

    const int bands = divide_up(viewport_.size.height, block_side);
    threads_.for_each(bands, [&](int band, int thread) {
      compose(job, band, workers_[thread]);
      light(job, band, workers_[thread]);
      if (!keeps_light_) write(job, band, workers_[thread]);
    });
    art_is_whole_ = !job.surfaces;
    if (!bounces_) return;

    timed(stats_.bounce_ms, [&] { bounce_.solve(art_, lit_, lights_.edges(), look, viewport_.origin, threads_); });
    threads_.for_each(bands, [&](int band, int thread) {
      Worker& worker = workers_[thread];
      const auto blocks = std::span(lit_.light).subspan(static_cast<std::size_t>(band) * lit_.columns, lit_.columns);
      timed(worker.stats.bounce_ms, [&] {
        for (int column = 0; column < lit_.columns; ++column)
          bounce_.add_to(blocks[column], ivec2(column, band) * block_side);
      });
      if (!job.has_output()) return;
      resolve(job, blocks, {0, band * block_side}, worker);
      write(job, band, worker);
    });
  });

  stats_.lights = static_cast<int>(lights_.lamps().size());
  stats_.edges = static_cast<int>(lights_.edges().size());
  for (const Worker& worker : workers_) {
    for (const auto pass : {&Stats::compose_ms, &Stats::light_ms, &Stats::bounce_ms, &Stats::finish_ms}) {
      stats_.*pass += worker.stats.*pass;
    }
    stats_.rows_composed += worker.stats.rows_composed;
  }
}

// To scroll smoothly, the frame has a pixel more all round, and the target shows a part of it.
void Pipeline::place_view(const Job& job) {
  const Look& look = job.scene.look;
  const vec2 position = to_glm(job.view.position), rounded = glm::floor(position + 0.5f);
  const int rim = look.smooth_scroll && look.upscale > 1 && job.target && !job.surfaces ? 1 : 0;
  const Size size{job.view.size.width + 2 * rim, job.view.size.height + 2 * rim};
  viewport_ = {rounded - static_cast<float>(rim), size, job.view.time, job.view.parallax};
  crop_ = ivec2(glm::floor((position - rounded + 1.0f) * static_cast<float>(look.upscale) + 0.5f)) * rim;
}

void Pipeline::list_art(const Job& job) {
  const bool was_whole = std::exchange(art_is_whole_, false);
  std::swap(draws_, earlier_draws_);
  job.surfaces ? draws_.clear(viewport_) : draws_.build(job.scene, viewport_);
  const Size size = viewport_.size;
  reuses_art_ = was_whole && art_.size == size && texels_identity_ == job.scene.texels_identity &&
                draws_.has_unlit() == earlier_draws_.has_unlit() &&
                draws_.has_emission() == earlier_draws_.has_emission();
  texels_identity_ = job.scene.texels_identity;
  art_.size = size;
  art_.color.resize(size);
  art_.surface.resize(size);
  art_.unlit.resize(draws_.has_unlit() ? size : Size{});
  art_.emission.resize(draws_.has_emission() ? size : Size{});
}

// Any worker may get any band, so each has room for the worst.
void Pipeline::prepare_workers(const Job& job) {
  threads_.resize(job.view.threads);
  workers_.resize(threads_.size());
  if (keeps_light_) lit_.resize(viewport_.size);
  for (Worker& worker : workers_) {
    worker.scratch.reserve(lights_);
    worker.lamps.reserve(std::bit_ceil(lights_.lamps().size()));
    worker.wall_rasterizer.reserve(lights_.edges());
    worker.walls.resize(divide_up(viewport_.size.width, block_side));
    worker.resolved.resize({viewport_.size.width, block_side});
    worker.palette.use(job.scene.look.palette);
    worker.stats = {};
  }
}

void Pipeline::compose(const Job& job, int band, Worker& worker) {
  timed(worker.stats.compose_ms, [&] {
    if (!job.surfaces && reuses_art_ && draws_.same_band(earlier_draws_, band)) return;
    job.surfaces ? import_band(*job.surfaces, band, art_) : compose_band(draws_, band, art_);
    worker.stats.rows_composed += std::min(block_side, viewport_.size.height - band * block_side);
  });
}

void Pipeline::light(const Job& job, int band, Worker& worker) {
  const std::size_t columns = worker.walls.size(), first_block = band * columns;
  const std::span<BlockMask> walls = keeps_light_ ? std::span(lit_.walls).subspan(first_block, columns) : worker.walls;
  timed(worker.stats.light_ms, [&] {
    worker.wall_rasterizer.fill(lights_.edges(), band, walls);
    const Box rows{{0, band * block_side}, {viewport_.size.width, (band + 1) * block_side}};
    worker.lamps.clear();
    for (const Lamp& lamp : lights_.lamps()) {
      if (lamp.bounds.touches(rows)) worker.lamps.push_back(&lamp);
    }
  });
  for (std::size_t column = 0; column < columns; column += patch_blocks) {
    const std::size_t count = std::min<std::size_t>(patch_blocks, columns - column);
    const std::span blocks(keeps_light_ ? &lit_.light[first_block + column] : worker.blocks.data(), count);
    const Patch patch{art_,
                      draws_.receivers(),
                      lights_,
                      worker.lamps,
                      ivec2(column, band) * block_side,
                      walls.subspan(column, count),
                      blocks};
    timed(worker.stats.light_ms, [&] { light_patch(patch, worker.scratch); });
    if (!keeps_light_) resolve(job, blocks, patch.corner, worker);
  }
}

void Pipeline::resolve(const Job& job, std::span<const BlockLight> blocks, ivec2 corner, Worker& worker) const {
  timed(worker.stats.finish_ms, [&] {
    for (const BlockLight& block : blocks) {
      job.light_map ? write_light(block, job.scene.look, corner, viewport_.origin, *job.light_map)
                    : resolve_block(art_, block, job.scene.look, corner, viewport_.origin, worker.resolved);
      corner.x += block_side;
    }
  });
}

void Pipeline::write(const Job& job, int band, Worker& worker) const {
  if (!job.target) return;
  timed(worker.stats.finish_ms, [&] {
    const Look& look = job.scene.look;
    for (int y = band * block_side; y < std::min((band + 1) * block_side, viewport_.size.height); ++y) {
      const std::span row(worker.resolved.row(y % block_side), static_cast<std::size_t>(viewport_.size.width));
      if (!look.palette.empty()) worker.palette.map(row, look.dither, ivec2(viewport_.origin) + ivec2(0, y));
      write_row(row, y, look, crop_, *job.target);
    }
  });
}

}  // namespace rushlight::flat
