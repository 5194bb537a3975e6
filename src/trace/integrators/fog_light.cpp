// Single scattering. A point of the line is picked by the fog's density and another by the angle that a light sees it
// at, and multiple importance sampling joins them.
#include "trace/integrators/fog_light.hpp"

namespace rushlight::trace {
namespace {

using optics::EquiangularSpan;

class FogLight {
 public:
  FogLight(const Lighting& lighting, const FogLine& line, Sampler& sampler, const Accumulators& accumulators)
      : lighting_(lighting),
        line_(line),
        sampler_(sampler),
        accumulators_(accumulators),
        stopped_(-std::expm1(-line.depth)) {}

  void add_all() const {
    const double place = sample_scattering(line_, draw_line(sampler_));
    const float across = draw_line(sampler_);
    if (accumulators_.far.weight != vec3(0)) add_sky(place);
    for (const Emitter& light : lighting_.lights.listed()) {
      if (light.kind == optics::LIGHT_SUN) {
        if (accumulators_.far.weight != vec3(0))
          add_from(light, place, accumulators_.far.times(static_cast<float>(stopped_)));
      } else if (const EquiangularSpan span = span_of(light); !is_empty(span)) {
        add_balanced(light, span, place, 1, 1);
        add_balanced(light, span, sample_equiangular(span, across), 1, 1);
      }
    }

    const Lights& lights = lighting_.lights;
    const Receiver whole{line_.point_at(line_.start), vec3(0), line_.direction * (line_.end - line_.start)};
    const auto draw = [&] { return draw_line(sampler_); };
    lights.for_each_choice({line_.point_at(place)}, draw, [&](const Emitter& light, float probability) {
      const EquiangularSpan span = span_of(light);
      add_balanced(light, span, place, probability,
                   is_empty(span) ? 0 : lights.probability_of(lights.index_of(light), whole));
    });
    lights.for_each_choice(whole, draw, [&](const Emitter& light, float probability) {
      const EquiangularSpan span = span_of(light);
      if (is_empty(span)) return;
      const double metres = sample_equiangular(span, across);
      add_balanced(light, span, metres, lights.probability_of(lights.index_of(light), {line_.point_at(metres)}),
                   probability);
    });
  }

 private:
  EquiangularSpan span_of(const Emitter& light) const {
    return equiangular_span(light, line_.origin - light.position, line_.direction, {line_.start, line_.end});
  }

  /// The chances are of picking the light: for the point, and for the whole line.
  void add_balanced(const Emitter& light, const EquiangularSpan& span, double metres, float at_point,
                    float on_line) const {
    const double reaching = line_.density_at(metres) * std::exp(-line_.depth_before(metres));
    const double both = at_point * reaching / stopped_ + on_line * equiangular_density(span, metres);
    if (reaching > 0 && both > 0)
      add_from(light, metres, accumulators_.near.times(static_cast<float>(reaching / both)));
  }

  void add_from(const Emitter& light, double metres, const Accumulator& accumulator) const {
    const dvec3 point = line_.point_at(metres);
    Ray ray{point};
    vec3 lux;
    if (light.is_punctual()) {
      const vec2 on_disc = light.radius > 0 ? optics::sample_disc(draw_square(sampler_)) : vec2(0);
      const IncidentLight incident = incident_from(light, point);
      if (incident.lux == vec3(0)) return;
      lux = incident.lux * line_.scattering(metres, incident.direction) *
            lighting_.fog_transmittance(light, incident, point);
      aim_at(light, on_disc, vec3(0), ray);
    } else {
      const LightSample sample = sample_emitter(lighting_.world, light, point, draw_square(sampler_));
      if (!(sample.pdf > 0)) return;
      ray = {point, *sample.target - point, 0, 1};
      ray.unseen_layers = light.unseen_layers;
      lux = sample.radiance * line_.scattering(metres, sample.direction) *
            (lighting_.air.transmittance(ray) / sample.pdf);
    }
    if (lux == vec3(0)) return;
    light.casts_shadows ? accumulator.add(ray, lux) : accumulator.add(lux);
  }

  /// By the phase function and, if it is a map, by its brightness too.
  void add_sky(double metres) const {
    const Sky& sky = lighting_.sky;
    if (sky.is_dark()) return;
    const auto add = [&](vec3 direction) {
      const float both = line_.direction_pdf(metres, direction) + (sky.is_uniform() ? 0 : sky.pdf(vec3(0), direction));
      if (!(both > 0)) return;
      const vec3 light =
          sky.radiance(direction) * line_.scattering(metres, direction) * static_cast<float>(stopped_ / both);
      accumulators_.far.add({line_.point_at(metres), direction}, light);
    };
    add(line_.sample_direction(metres, draw_square(sampler_)));
    if (!sky.is_uniform()) add(sky.sample(vec3(0), draw_square(sampler_)).direction);
  }

  const Lighting& lighting_;
  const FogLine& line_;
  Sampler& sampler_;
  const Accumulators& accumulators_;
  double stopped_;  ///< The share of light that does not get along the line.
};

}  // namespace

double sample_scattering(const FogLine& line, float u) {
  return line.distance_at_depth(optics::sample_optical_depth(line.depth, u));
}

void add_fog_light(const Lighting& lighting, const FogLine& line, Sampler& sampler, const Accumulators& accumulators) {
  FogLight(lighting, line, sampler, accumulators).add_all();
}

}  // namespace rushlight::trace
