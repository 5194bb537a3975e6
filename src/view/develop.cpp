#include "view/develop.hpp"

#include <numeric>

#include <tbb/parallel_for.h>

#include "optics/lights.h"
#include "optics/night_vision.h"
#include "optics/tone.h"
#include "scene/scene_data.hpp"
#include "view/combinable.hpp"

namespace rushlight {
namespace {

const vec4* row_of(const Image& light, int y) {
  return reinterpret_cast<const vec4*>(light.values<float>().data()) + static_cast<std::size_t>(y) * light.width();
}

vec2 sums_of(const Histogram& counts) {
  const auto lit = static_cast<float>(std::accumulate(counts.begin() + 1, counts.end(), std::uint64_t{0}));
  std::uint32_t darker = 0;
  vec2 sums(0);
  for (std::uint32_t bin = 1; bin < counts.size(); darker += counts[bin++]) {
    sums += optics::meter_bin(bin, static_cast<float>(counts[bin]), static_cast<float>(darker), lit);
  }
  return sums;
}

float adapted(float exposure, const Job& job) {
  return has_night_vision(job.settings) ? optics::adapted_exposure(exposure) : exposure;
}

}  // namespace

float exposure_for_subject(const Histogram& readings, const Job& job) {
  const vec2 sums = sums_of(readings);
  return sums.y > 0 ? adapted(optics::exposure_from_meter(sums, optics::METERED_WHITE, 1), job)
                    : exposure_without_subject(job);
}

float exposure_without_subject(const Job& job) {
  const Aabb box = job.scene.lights.size() > 0 ? job.scene.bounds() : Aabb{};
  double lux = 0;
  job.scene.lights.for_each([&](LightId, const LightRecord& record) {
    const WorldLight& light = record.world;
    const double strength = optics::luminance(light.strength);
    if (light.kind == LightKind::directional) lux += optics::luminance(job.environment.through_air(light).strength);
    if (light.kind == LightKind::directional || box.empty()) return;
    const double area = light.kind == LightKind::sphere      ? pi * light.radius * light.radius
                        : light.kind == LightKind::rectangle ? light.size.x * light.size.y
                                                             : 1;
    const dvec3 offset = (light.on_camera ? job.projection.origin : light.position) - box.center();
    const double distance_squared = std::max(glm::dot(offset, offset), glm::dot(box.half_size(), box.half_size()));
    lux += strength * area / std::max<double>(distance_squared, optics::MIN_DISTANCE_SQUARED);
  });
  const double white = job.environment.mean_luminance + lux * job.settings.light_scale / pi;
  return white > 0 ? adapted(static_cast<float>(std::clamp(optics::METERED_WHITE / white, 1e-12, 1e12)), job) : 1;
}

float meter(const Image& light) {
  constexpr float target = 0.26f;  // Half a stop over middle grey.
  tbb::combinable<Histogram> parts([] { return Histogram{}; });
  tbb::parallel_for(0, light.height(), [&](int y) {
    Histogram& part = parts.local();
    for (const vec4& pixel : std::span(row_of(light, y), light.width())) ++part[optics::histogram_bin(pixel)];
  });
  Histogram counts{};
  parts.combine_each([&](const Histogram& part) {
    for (std::size_t bin = 0; bin < part.size(); ++bin) counts[bin] += part[bin];
  });
  return optics::exposure_from_meter(sums_of(counts), target, 1);
}

void add_ground(Image& light, const Mattes& mattes) {
  auto* pixels = reinterpret_cast<vec4*>(light.bytes().data());
  tbb::parallel_for(std::size_t{0}, mattes.pixels.size(), [&](std::size_t place) {
    pixels[place] = optics::light_with_ground(pixels[place], mattes.pixels[place], mattes.backdrop);
  });
}

Image develop(const Image& light, float exposure, const SettingValues& settings, const Image& unlit,
              const Mattes& mattes) {
  const float scale = exposure * std::exp2(settings.exposure_compensation);
  const auto curve = static_cast<std::uint32_t>(settings.tonemap);
  Image picture(light.size(), 4, PixelType::uint8);
  tbb::parallel_for(0, light.height(), [&](int y) {
    const vec4 *row = row_of(light, y), *unlit_row = unlit.channels() > 0 ? row_of(unlit, y) : nullptr;
    const std::size_t first = static_cast<std::size_t>(y) * light.width();
    std::uint8_t* out = &picture.values<std::uint8_t>()[first * 4];
    for (int x = 0; x < light.width(); ++x) {
      const vec4 own = unlit_row ? unlit_row[x] : vec4(0);
      vec4 lit = row[x] - vec4(vec3(own), 0);
      if (has_night_vision(settings)) lit = optics::with_night_vision(lit);
      const vec4 pixel = mattes.pixels.empty()
                             ? optics::develop_pixel(lit, own, scale, curve, uvec2(x, y))
                             : optics::develop_over_backdrop(lit, own, mattes.pixels[first + x], mattes.backdrop, scale,
                                                             curve, uvec2(x, y));
      for (int channel = 0; channel < 4; ++channel) *out++ = static_cast<std::uint8_t>(pixel[channel]);
    }
  });
  return picture;
}

}  // namespace rushlight
