#include "flat/pipeline.hpp"

#include "flat/compose/compose.hpp"
#include "flat/post/output.hpp"
#include "flat/post/resolve.hpp"

namespace rushlight::flat {

template <class Work>
void Pipeline::for_each_band(int count, const Work& work) {
  threads_.for_each(count, [&](int band, int thread) {
    workers_[thread].clock.lap();
    work(band, workers_[thread]);
  });
}

void Pipeline::run(const Job& job) {
  Stopwatch frame_clock, clock;
  stats_ = {};
  const Look& look = job.scene.look;
  place_view(job);
  std::swap(draws_, earlier_draws_);
  job.surfaces ? draws_.clear(viewport_) : draws_.build(job.scene, viewport_);
  plan(job);
  stats_.compose_ms += clock.lap();
  const bool keeps_walls = bounces_ || !job.has_output();
  lights_.build(job.scene, viewport_, draws_.tallest(), keeps_walls);
  prepare_workers(job);
  stats_.light_ms += clock.lap();

  if (keeps_walls) {
    for_each_band(lit_blocks_.y, [&](int band, Worker& worker) {
      worker.wall_rasterizer.fill(lights_.edges(), band, lit_.walls_in(band));
      worker.stats.light_ms += worker.clock.lap();
    });
  }
  if (bounces_) {
    clock.lap();
    bounce_.start(view_, art_, lit_, lights_.edges(), look);
    stats_.bounce_ms += clock.lap();
  }
  for_each_band(job.surfaces ? lit_blocks_.y : viewport_.size.height / block_side, [&](int band, Worker& worker) {
    compose(job, band, worker);
    if (band >= lit_blocks_.y) return;
    light(job, band, worker);
    if (!bounces_) write(job, band, worker);
  });
  art_is_whole_ = keeps_art_ && !job.surfaces;
  if (bounces_) {
    clock.lap();
    bounce_.solve(look, threads_);
    stats_.bounce_ms += clock.lap();
    for_each_band(lit_blocks_.y, [&](int band, Worker& worker) {
      add_bounce(job, band, worker);
      write(job, band, worker);
    });
  }

  stats_.frame_ms = frame_clock.lap();
  stats_.lights = static_cast<int>(lights_.lamps().size());
  stats_.edges = static_cast<int>(lights_.edges().size());
  for (const Worker& worker : workers_) {
    for (const auto pass : {&Stats::compose_ms, &Stats::light_ms, &Stats::bounce_ms, &Stats::finish_ms}) {
      stats_.*pass += worker.stats.*pass;
    }
    stats_.rows_composed += worker.stats.rows_composed;
  }
}

void Pipeline::place_view(const Job& job) {
  const Look& look = job.scene.look;
  const vec2 position = to_glm(job.view.position), rounded = glm::floor(position + 0.5f);
  // To scroll smoothly, the view has a pixel more all round, and the target shows a part of it.
  const int rim = look.smooth_scroll && look.upscale > 1 && job.target && !job.surfaces ? 1 : 0;
  crop_ = ivec2(glm::floor((position - rounded + 1.0f) * static_cast<float>(look.upscale) + 0.5f)) * rim;
  const ivec2 corner = ivec2(rounded) - rim, within = corner & (block_side - 1);
  const ivec2 size = ivec2(job.view.size.width, job.view.size.height) + 2 * rim;
  view_ = {within.x, within.y, size.x, size.y};
  // One size wherever the view lies, so that scrolling allocates nothing.
  const Rect most = Bounce::cells_over({block_side - 1, block_side - 1, size.x, size.y});
  const ivec2 frame =
      ivec2(divide_up(most.x + most.width, block_side), divide_up(most.y + most.height, block_side)) * block_side;
  earlier_origin_ = viewport_.origin;
  viewport_ = {.origin = corner - within,
               .size = {frame.x, frame.y},
               .time = job.view.time,
               .parallax = job.view.parallax,
               .off_center = vec2(within) + vec2(size - frame) / 2.0f};
}

void Pipeline::plan(const Job& job) {
  const Look& look = job.scene.look;
  bounces_ = look.bounce > 0 || (look.emission_glow > 0 && draws_.has_emission());
  const Rect needed = bounces_ ? Bounce::cells_over(view_) : view_;
  lit_blocks_ = {divide_up(needed.x + needed.width, block_side), divide_up(needed.y + needed.height, block_side)};
  writes_blocks_ = job.target && takes_blocks(look, *job.target);

  // Art that has just scrolled will likely scroll again, and one band of it stays in the cache.
  keeps_art_ = bounces_ || !job.has_output() || (!job.surfaces && viewport_.origin == earlier_origin_);
  const bool was_whole = std::exchange(art_is_whole_, false);
  reuses_art_ = keeps_art_ && was_whole && art_.size == viewport_.size &&
                texels_identity_ == job.scene.texels_identity && draws_.has_unlit() == earlier_draws_.has_unlit() &&
                draws_.has_emission() == earlier_draws_.has_emission();
  texels_identity_ = job.scene.texels_identity;
  art_.resize(viewport_.size, draws_, false);
  if (bounces_ || !job.has_output()) lit_.resize(viewport_.size, !job.has_output());
}

// Any worker may get any band, so each has room for the worst.
void Pipeline::prepare_workers(const Job& job) {
  threads_.resize(job.view.threads);
  workers_.resize(threads_.size());
  const bool glows = std::ranges::any_of(lights_.lamps(), [](const Lamp& lamp) { return lamp.glow > 0; });
  if (bounces_ && job.has_output()) packed_light_.resize(lit_.walls.size(), glows);
  for (Worker& worker : workers_) {
    worker.art.resize(viewport_.size, draws_, true);
    worker.scratch.reserve(lights_, viewport_.size.width / block_side);
    worker.wall_rasterizer.reserve(lights_.edges());
    worker.walls.resize(viewport_.size.width / block_side);
    worker.resolved.resize(viewport_.size, true);
    worker.palette.use(job.scene.look.palette);
    worker.stats = {};
  }
}

void Pipeline::compose(const Job& job, int band, Worker& worker) {
  if (job.surfaces || !reuses_art_ || !draws_.same_band(earlier_draws_, band)) {
    job.surfaces ? import_band(*job.surfaces, view_, band, art_of(worker)) : compose_band(draws_, band, art_of(worker));
    const auto rows_above = [&](int y) { return std::clamp(y - view_.y, 0, view_.height); };
    worker.stats.rows_composed += rows_above((band + 1) * block_side) - rows_above(band * block_side);
  }
  worker.stats.compose_ms += worker.clock.lap();
}

void Pipeline::light(const Job& job, int band, Worker& worker) {
  const bool keeps_walls = bounces_ || !job.has_output();
  const std::span<BlockMask> walls = (keeps_walls ? lit_.walls_in(band) : worker.walls).first(lit_blocks_.x);
  if (!keeps_walls) worker.wall_rasterizer.fill(lights_.edges(), band, walls);
  const Band row{art_of(worker), draws_.receivers(), draws_.tallest() > 0, lights_, band * block_side, walls};
  find_lit_pixels(row, worker.scratch);
  for (int first = 0; first < lit_blocks_.x; first += batch_blocks) {
    const int end = std::min(first + batch_blocks, lit_blocks_.x);
    for (int column = first; column < end; ++column)
      light_block(row, column, worker.scratch, block_at(job, {column, band}, worker));
    worker.stats.light_ms += worker.clock.lap();
    for (ivec2 block(first, band); block.x < end; ++block.x) {
      const BlockLight& light = block_at(job, block, worker);
      if (!bounces_) {
        resolve(job, light, block, worker);
        continue;
      }
      bounce_.gather({art_, light, walls[block.x], block * block_side}, job.scene.look);
      if (job.has_output()) packed_light_.put(band * lit_.columns + block.x, light);
    }
    (bounces_ ? worker.stats.bounce_ms : worker.stats.finish_ms) += worker.clock.lap();
  }
}

void Pipeline::add_bounce(const Job& job, int band, Worker& worker) {
  for (int first = 0; first < lit_blocks_.x; first += batch_blocks) {
    const int end = std::min(first + batch_blocks, lit_blocks_.x);
    for (ivec2 block(first, band); block.x < end; ++block.x) {
      BlockLight& light = block_at(job, block, worker);
      if (job.has_output()) packed_light_.get(band * lit_.columns + block.x, light);
      bounce_.add_to(light, block * block_side);
    }
    worker.stats.bounce_ms += worker.clock.lap();
    for (ivec2 block(first, band); block.x < end; ++block.x) resolve(job, block_at(job, block, worker), block, worker);
    worker.stats.finish_ms += worker.clock.lap();
  }
}

BlockLight& Pipeline::block_at(const Job& job, ivec2 block, Worker& worker) {
  return job.has_output() ? worker.blocks[block.x % batch_blocks] : lit_.light_in(block.y)[block.x];
}

void Pipeline::resolve(const Job& job, const BlockLight& light, ivec2 block, Worker& worker) {
  const ivec2 corner = block * block_side, origin = viewport_.origin, in_view = corner - ivec2(view_.x, view_.y);
  if (job.light_map) write_light(light, job.scene.look, in_view, origin + corner - in_view, *job.light_map);
  if (!job.target) return;
  const std::optional<BlockOutput> in_target = writes_blocks_ ? block_in(*job.target, in_view) : std::nullopt;
  const BlockOutput in_band{worker.resolved.row(0) + corner.x, worker.resolved.stride(),
                            writes_blocks_ && job.target->bgra};
  resolve_block(art_of(worker), light, job.scene.look, corner, origin, in_target.value_or(in_band));
  if (writes_blocks_ && !in_target) write_part(in_band, in_view, *job.target);
}

void Pipeline::write(const Job& job, int band, Worker& worker) const {
  if (!job.target || writes_blocks_) return;
  const Look& look = job.scene.look;
  const int end = std::min((band + 1) * block_side, view_.y + view_.height);
  for (int y = std::max(band * block_side, view_.y); y < end; ++y) {
    const std::span row(worker.resolved.row(y) + view_.x, static_cast<std::size_t>(view_.width));
    if (!look.palette.empty()) worker.palette.map(row, look.dither, ivec2(viewport_.origin) + ivec2(view_.x, y));
    write_row(row, y - view_.y, look, crop_, *job.target);
  }
  worker.stats.finish_ms += worker.clock.lap();
}

}  // namespace rushlight::flat
