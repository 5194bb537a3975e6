#include "view/backdrop.hpp"

#include "scene/scene_data.hpp"

namespace rushlight {

std::optional<optics::Backdrop> backdrop_of(const Job& job) {
  // Mattes also tell which pixels lie outside a lens's circle.
  if (!job.ground && !job.environment.is_cut_out)
    return optics::may_miss_pixels(job.projection.distortion) ? std::optional(optics::Backdrop{}) : std::nullopt;
  bool has_glass = false;
  job.scene.materials.for_each([&](MaterialId, const MaterialRecord& record) {
    has_glass = has_glass || (record.objects > 0 && record.material.transmission > 0 && !record.material.unlit);
  });
  const std::optional<Color>& color = job.settings.background_picture;
  return optics::Backdrop{to_glm(color.value_or(Color{})),
                          color                        ? optics::BACKDROP_COLOR
                          : job.environment.is_cut_out ? optics::BACKDROP_CLEAR
                                                       : optics::BACKDROP_LIT,
                          has_glass};
}

GroundWork::GroundWork(const Job& job, dvec3 origin) {
  const Projection& camera = job.projection;
  view.axes = camera.axes;
  view.eye = camera.origin - origin;
  view.lens = lens_model_of(camera);
  view.size = {camera.size.width, camera.size.height};
  if (!job.ground) return;

  const Ground& ground = *job.ground;
  view.up = ground.up;
  view.middle = ground.middle - origin;
  view.half_size = ground.half_size;
  // A sun at 45 degrees casts its whole shadow before the fade starts.
  constexpr double least_reach = 0.1, fade_end = 3;
  view.fade = dvec2(1, fade_end) * std::max(ground.rise, least_reach * glm::length(ground.half_size));
  constexpr float border_share = 0.3f, contact_share = 0.3f;
  view.contact = contact_share * static_cast<float>(std::hypot(glm::length(ground.half_size), ground.rise / 2));
  view.border = ground.is_all_shown ? border_share * static_cast<float>(std::min(view.size.x, view.size.y)) : 0;

  // Shadows are soft, so a large picture's have no more cells than a square of this side.
  const bool still = !job.elapsed_seconds;
  const float most_side = still ? 512 : 360;
  const vec2 size(view.size);
  view.cell_pixels = std::max(std::sqrt(size.x * size.y) / most_side, 1.0f);
  view.cells = glm::max(ivec2(glm::ceil(size / view.cell_pixels)), optics::GROUND_TILE);
  view.rays = still ? 128 : 32;
  choose_ground_lights(job, origin, *this);
}

Mattes mattes_over_shutter(const Job& job, const std::function<Mattes(double share)>& trace) {
  // Each takes as long as a sharp picture's, and the ground's shadow is soft.
  constexpr int moments = 16;
  if (!job.shutter || !backdrop_of(job)) return trace(0);
  Mattes mean;
  for (int moment = 0; moment < moments; ++moment) {
    const Mattes one = trace((moment + 0.5) / moments - 0.5);
    mean.backdrop = one.backdrop;
    mean.pixels.resize(one.pixels.size());
    for (std::size_t place = 0; place < one.pixels.size(); ++place) {
      const optics::Matte& part = one.pixels[place];
      optics::Matte& sum = mean.pixels[place];
      sum.behind_glass += part.behind_glass / float{moments};
      sum.shadow_behind_glass += part.shadow_behind_glass / moments;
      sum.open += part.open / moments;
      sum.shade += part.shade * part.open / moments;
    }
  }
  for (optics::Matte& matte : mean.pixels) matte.shade = matte.open > 0 ? matte.shade / matte.open : 1;
  return mean;
}

std::uint32_t most_matte_samples(const Job& job, const optics::Backdrop& backdrop, int light_samples) {
  if (backdrop.kind == optics::BACKDROP_LIT ? !job.ground : backdrop.has_glass == 0) return 0;
  if (job.elapsed_seconds) return optics::FIRST_MATTE_SAMPLES;
  constexpr std::uint32_t least_for_glass = 64;
  if (backdrop.has_glass == 0) return optics::EDGE_MATTE_SAMPLES;
  return std::clamp<std::uint32_t>(light_samples, least_for_glass, optics::ROUGH_MATTE_SAMPLES);
}

}  // namespace rushlight
