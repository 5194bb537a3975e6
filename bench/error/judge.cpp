#include "error/judge.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "error/measures.hpp"
#include "image/flip.hpp"
#include "renderer/visualize.hpp"
#include "view/develop.hpp"

namespace rushlight::bench {
namespace {

/// Where there is no GPU, a reference within the limit would take hours.
constexpr int samples_without_a_gpu = 32;

/// They have one size, and four uint8 channels.
Image side_by_side(std::initializer_list<const Image*> pictures) {
  const Size size = (*pictures.begin())->size();
  const std::size_t row_bytes = std::size_t{4} * size.width;
  Image all({size.width * static_cast<int>(pictures.size()), size.height}, 4, PixelType::uint8);
  auto next = all.bytes().begin();
  for (int y = 0; y < size.height; ++y) {
    for (const Image* picture : pictures)
      next = std::ranges::copy(picture->bytes().subspan(y * row_bytes, row_bytes), next).out;
  }
  return all;
}

}  // namespace

std::optional<int> reference_bounces(const Scene& scene, const Options& options) {
  if (options.bounces) return options.bounces;
  const SettingValues settings = values_of(scene.settings());
  if (!settings.indirect) return 0;
  return settings.indirect_bounces == IndirectBounces::one ? std::optional(1) : std::nullopt;
}

Judge::Judge(const Scene& scene, Playback& playback, const Options& options)
    : options_(options), settings_(values_of(scene.settings())) {
  Shot shot = playback.shot;
  shot.samples = options.samples;
  if (playback.on_software && !shot.samples) shot.samples = samples_without_a_gpu;
  shot.bounces = reference_bounces(scene, options);
  reference_ = find_reference(scene, shot, options.references);
  developed_ = develop(reference_.light, exposure(), settings_);
  if (reference_.noise >= reference_noise_limit) {
    warn("{}: the reference's own noise is {:.3f}, and counts as error; raise --spp to bring it under {}",
         playback.result.name, reference_.noise, reference_noise_limit);
  }
  playback.result.figures.push_back({"reference_flip", reference_.noise});
  playback.result.figures.push_back({"reference_samples", static_cast<double>(reference_.samples)});
}

void Judge::add_error(const Frame& frame, const std::string& prefix, Case& result) const {
  const Image& light = frame.image("light");
  const Image picture = develop(light, exposure(), settings_);
  const Comparison comparison = compare_images(picture, developed_);
  result.figures.push_back({prefix + "flip", comparison.flip});
  const BlockMeter blocks(frame.image("depth"), exposure());
  if (const std::optional<double> ratio = light_ratio(blocks.read(light), blocks.read(reference_.light)))
    result.figures.push_back({prefix + "light_percent", 100 * *ratio});
  if (options_.pictures.empty()) return;
  const Image heat = heat_picture(comparison.errors);
  write_image(picture_path(options_, result.name + "/" + prefix + "flip"),
              side_by_side({&picture, &developed_, &heat}));
}

}  // namespace rushlight::bench
