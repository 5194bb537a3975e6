#include "trace/buffers/subject.hpp"

#include "optics/subject.h"
#include "trace/film/pixel_samples.hpp"
#include "view/combinable.hpp"

namespace rushlight::trace {
namespace {

using optics::Subject;

constexpr int first_samples = optics::FIRST_SUBJECT_SAMPLES;

/// With a sampler, it passes blended surfaces or stops at them just as that sample's path did.
Subject subject_along(const Lighting& lighting, Ray ray, Hit hit, std::optional<Sampler> sampler) {
  constexpr std::uint32_t most_layers = 1 << 15;
  Subject subject = optics::no_subject();
  for (std::uint32_t layer = 0; layer < most_layers && subject.through != vec3(0); ++layer) {
    const RayEmission emission = emission_along(lighting, PathState{}, ray, hit);
    const float left = lighting.air.transmittance({ray.origin, ray.direction, ray.t_min, emission.t});
    if (emission.ends && emission.t < hit.t) return optics::with_lamp(subject, vec3(emission.end) * left);
    if (emission.ends) return optics::with_background(subject, vec3(emission.end) * left);
    const Surface surface = surface_at(lighting.world, ray, hit);
    if (sampler) start_vertex(*sampler, layer);
    const float alpha = !sampler || surface.alpha == 1 ? surface.alpha : draw_line(*sampler) < surface.alpha ? 1 : 0;
    subject = optics::with_fog(subject, left);
    subject = surface.material->source->unlit ? optics::with_unlit(subject, surface.bsdf.base.base_color, alpha)
                                              : optics::with_surface(subject, surface.bsdf, alpha, surface.emission,
                                                                     surface.material->bounds_volume);
    if (subject.through == vec3(0)) break;
    if (surface.bsdf.base.transmission > 0 && alpha > 0) {
      const Ray last = ray;
      ray = surface.ray_towards(ray.direction);
      ray.heeds = last.heeds;
      ray.unseen_layers = last.unseen_layers;
      hit = first_surface(lighting.world, ray);
    } else {
      ray.t_min = hit.t;
      hit = surface_behind(lighting.world, ray, hit);
    }
  }
  return subject;
}

int samples_in(const PictureSamples& samples, ivec2 pixel) {
  if (!samples.film) return samples.options.samples;
  const int tile = pixel.y / Tile::side * tiles_along(samples.projection.size.width) + pixel.x / Tile::side;
  return static_cast<int>(samples.film->tiles[tile].count);
}

/// Takes a range of a pixel's samples into the mean of those before.
Subject with_samples(Subject mean, const PictureSamples& samples, ivec2 pixel, int first, int end) {
  const std::uint32_t seed = pixel_seed(samples.options.seed, pixel);
  for (int index = first; index < end; ++index) {
    std::optional<Sampler> sampler;
    if (samples.film) sampler = make_sampler(seed, samples.film->first_sample + index);
    const vec2 point = sampler ? first_square(seed, samples.film->first_sample + index)
                               : whitted_point(index, samples.options.samples);
    const Ray ray =
        sample_camera(samples.projection, pixel, point, seed, (sampler ? samples.film->first_sample : 0) + index);
    add_to_mean(mean, subject_along(samples.lighting, ray, first_surface(samples.lighting.world, ray), sampler), index);
  }
  return mean;
}

/// The mean over a pixel's first `count` samples.
Subject subject_of(const PictureSamples& samples, ivec2 pixel, int count) {
  return with_samples(optics::no_subject(), samples, pixel, 0, count);
}

const vec4& light_at(const Image& light, ivec2 pixel) {
  return reinterpret_cast<const vec4*>(
      light.bytes().data())[static_cast<std::size_t>(pixel.y) * light.width() + pixel.x];
}

/// Any pixel may see an unlit surface at some moment, so all take all their samples.
void draw_blurred_unlit(const PictureSamples& samples, Moments& moments, const Image& light, vec4* unlit) {
  const int most = samples.film ? static_cast<int>(std::ranges::max(samples.film->tiles, {}, &FilmTile::count).count)
                                : samples.options.samples;
  for (int sample = 0; sample < most; ++sample) {
    const Projection& camera = moments.go_to_sample(sample + (samples.film ? samples.film->first_sample : 0));
    const PictureSamples then{samples.lighting, camera, samples.options, samples.film};
    for_each_tile(samples.lighting.world, camera, [&](Tile& tile) {
      const int all = samples_in(samples, tile.pixel(0));
      if (sample >= all) return;
      tile.for_each_pixel([&](int index, std::size_t place) {
        Subject mean = optics::no_subject();
        mean.unlit = unlit[place];
        unlit[place] = with_samples(mean, then, tile.pixel(index), sample, sample + 1).unlit;
        if (sample + 1 == all && unlit[place].a == 1) unlit[place] = light_at(light, tile.pixel(index));
      });
    });
  }
}

}  // namespace

Histogram meter_subject(const PictureSamples& samples, const Image& light) {
  const int stride = optics::meter_stride({light.width(), light.height()});
  tbb::combinable<Histogram> parts([] { return Histogram{}; });
  tbb::parallel_for(0, light.height(), stride, [&](int y) {
    Histogram& part = parts.local();
    for (int x = 0; x < light.width(); x += stride) {
      const Subject subject = subject_of(samples, {x, y}, std::min(samples_in(samples, {x, y}), first_samples));
      const uvec2 reading = optics::meter_reading(light_at(light, {x, y}), subject, samples.lighting.sky.is_metered());
      part[reading.x] += reading.y;
    }
  });
  Histogram readings{};
  parts.combine_each([&](const Histogram& part) {
    for (std::size_t bin = 0; bin < part.size(); ++bin) readings[bin] += part[bin];
  });
  return readings;
}

Image draw_unlit(const PictureSamples& samples, Moments& moments, const Image& light) {
  if (!samples.lighting.world.has_unlit()) return {};
  Image image(light.size(), 4, PixelType::float32);
  auto* unlit = reinterpret_cast<vec4*>(image.bytes().data());
  if (moments.are_many()) {
    draw_blurred_unlit(samples, moments, light, unlit);
    return image;
  }
  for_each_tile(samples.lighting.world, samples.projection, [&](Tile& tile) {
    const int all = samples_in(samples, tile.pixel(0));
    for (const int count : {std::min(all, first_samples), all}) {
      bool none = true, whole = true;
      tile.for_each_pixel([&](int index, std::size_t place) {
        unlit[place] = subject_of(samples, tile.pixel(index), count).unlit;
        none = none && unlit[place] == vec4(0);
        whole = whole && unlit[place].a == 1;
        if (unlit[place].a == 1) unlit[place] = light_at(light, tile.pixel(index));
      });
      if (none || whole || count == all) break;
    }
  });
  return image;
}

}  // namespace rushlight::trace
