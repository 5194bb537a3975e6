// What a picture from `resolution.scale=0.5` costs, and how near it is to one that was drawn whole.
#include <algorithm>

#include "core/math.hpp"
#include "frames.hpp"
#include "image/flip.hpp"

namespace rushlight::bench {
namespace {

/// Bilinearly, as a display would.
Image enlarged(const Image& picture, Size size) {
  const ivec2 last(picture.width() - 1, picture.height() - 1);
  const auto read = [&](ivec2 pixel) {
    pixel = glm::clamp(pixel, ivec2(0), last);
    const std::uint8_t* bytes =
        &picture.values<std::uint8_t>()[4 * (std::size_t{1} * pixel.y * picture.width() + pixel.x)];
    return vec4(bytes[0], bytes[1], bytes[2], bytes[3]);
  };
  Image result(size, 4, PixelType::uint8);
  auto out = result.values<std::uint8_t>().begin();
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const vec2 place = (vec2(x, y) + 0.5f) * vec2(last + 1) / vec2(size.width, size.height) - 0.5f;
      const ivec2 corner = glm::floor(place);
      const vec2 share = glm::fract(place);
      const vec4 color = glm::mix(glm::mix(read(corner), read(corner + ivec2(1, 0)), share.x),
                                  glm::mix(read(corner + ivec2(0, 1)), read(corner + 1), share.x), share.y);
      for (int channel = 0; channel < 4; ++channel) *out++ = static_cast<std::uint8_t>(std::lround(color[channel]));
    }
  }
  return result;
}

struct Played {
  Case result;
  Image moving, still;

  double gpu_ms() const { return std::ranges::find(result.figures, "gpu_ms", &Figure::name)->value; }
};

/// `enlargement` multiplies the usual size.
Played play_at(const std::string& name, Demo demo, const Options& options, int enlargement, double scale) {
  constexpr int frames = 120;
  Playback playback(name, demo, options, frames);
  demo.scene.settings().set("resolution.scale", scale);
  Shot& shot = playback.shot;
  shot.size = {enlargement * shot.size.width, enlargement * shot.size.height};
  Image moving = playback.play(Pace::overlapped, {"picture"}).image();
  Image still = playback.renderer.render_still(demo.scene, {shot.size, shot.camera}).image();
  if (!options.pictures.empty()) write_image(picture_path(options, name), moving);
  playback.time_passes();
  return {playback.result, std::move(moving), std::move(still)};
}

void compare_sizes(const std::string& name, const std::function<Demo()>& make, const Options& options,
                   const Report& report) {
  if (!options.wants(name)) return;
  const Played whole = play_at(name + "/whole", make(), options, 2, 1);
  report(whole.result);
  Played small = play_at(name + "/small", make(), options, 1, 1);
  Played upscaled = play_at(name + "/upscaled", make(), options, 2, 0.5);
  upscaled.result.figures.push_back({"cost_ratio", upscaled.gpu_ms() / small.gpu_ms()});
  for (const auto& [prefix, picture] : {std::pair{"", &Played::moving}, std::pair{"still_", &Played::still}}) {
    const Image& truth = whole.*picture;
    const double plain = compare_images(enlarged(small.*picture, truth.size()), truth).flip;
    const double own = compare_images(upscaled.*picture, truth).flip;
    small.result.figures.push_back({prefix + std::string("flip"), plain});
    upscaled.result.figures.push_back({prefix + std::string("flip"), own});
    if (plain > 0) upscaled.result.figures.push_back({prefix + std::string("nearer_percent"), 100 * (1 - own / plain)});
  }
  report(small.result);
  report(upscaled.result);
}

}  // namespace

void upscaling(const Options& options, const Report& report) {
  if (options.model) return compare_sizes("upscaling/" + options.model_name, options.model, options, report);
  for (const std::string demo : {"street", "warehouse"})
    compare_sizes(
        "upscaling/" + demo, [&] { return make_demo(demo); }, options, report);
}

}  // namespace rushlight::bench
