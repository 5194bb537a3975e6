// Single scattering. A point of the line is picked by the fog's density and another by the angle that a light sees it
// at, and multiple importance sampling joins them (Kulla and Fajardo 2012, "Importance Sampling Techniques for Path
// Tracing in Participating Media").
#include "trace/integrators/fog_light.hpp"

#include <algorithm>

namespace rushlight::trace {
namespace {

using glm::dot;

/// A line through a light is sampled as if it passed by at this many metres.
constexpr double least_passing = 1e-4;

/// Narrows a span of a line to a spot light's cone. `from` is the line's origin, relative to the light.
dvec2 within_cone(const Emitter& light, dvec3 from, dvec3 direction, dvec2 span) {
  const dvec3 axis = light.direction;
  const double cosine = light.cos_outer, start = dot(from, axis), rate = dot(direction, axis);
  const double a = rate * rate - cosine * cosine, b = start * rate - cosine * cosine * dot(from, direction);
  const double c = start * start - cosine * cosine * dot(from, from);
  const double q = -b - std::copysign(std::sqrt(std::max(b * b - a * c, 0.0)), b);
  const auto in_span = [&](double metres) { return metres > span.x ? std::min(metres, span.y) : span.x; };
  const double one = in_span(q / a), other = in_span(c / q);
  const double cuts[] = {span.x, std::min(one, other), std::max(one, other), span.y};
  dvec2 lit(span.y, span.x);
  for (int part = 0; part < 3; ++part) {
    const dvec3 middle = from + direction * ((cuts[part] + cuts[part + 1]) / 2);
    if (cuts[part] == cuts[part + 1] || dot(middle, axis) < cosine * glm::length(middle)) continue;
    lit = {std::min(lit.x, cuts[part]), cuts[part + 1]};
  }
  return lit;
}

/// The part of a line that a light reaches, by the angle at which the light sees it.
class EquiangularSampler {
 public:
  EquiangularSampler(const FogLine& line, const Emitter& light) {
    if (light.kind == optics::LIGHT_SUN || light.is_glowing_object()) return;
    const dvec3 from = line.origin - light.position;
    nearest_ = -dot(from, line.direction);
    const double passing = glm::length(from + line.direction * nearest_);
    const double half_chord = std::sqrt(std::max(1 / double{light.inverse_range_squared} - passing * passing, 0.0));
    span_ = {std::max(line.start, nearest_ - half_chord), std::min(line.end, nearest_ + half_chord)};
    if (!is_empty() && light.cos_outer >= 0) span_ = within_cone(light, from, line.direction, span_);
    if (is_empty()) return;
    const double size = light.is_lamp() ? bounding_radius(light) : 0;
    passing_ = std::max({passing, size, least_passing});
    angles_ = glm::atan((span_ - nearest_) / passing_);
  }

  bool is_empty() const { return !(span_.x < span_.y); }
  double sample(float u) const {
    return std::clamp(nearest_ + passing_ * std::tan(glm::mix(angles_.x, angles_.y, double{u})), span_.x, span_.y);
  }
  /// For each metre.
  double density(double metres) const {
    if (is_empty() || metres < span_.x || metres > span_.y) return 0;
    return passing_ / ((angles_.y - angles_.x) * (passing_ * passing_ + (metres - nearest_) * (metres - nearest_)));
  }

 private:
  dvec2 span_{0}, angles_{0};
  double nearest_ = 0, passing_ = 0;
};

class FogLight {
 public:
  FogLight(const Lighting& lighting, const FogLine& line, Sampler& sampler, const Accumulators& accumulators)
      : lighting_(lighting),
        line_(line),
        sampler_(sampler),
        accumulators_(accumulators),
        stopped_(-std::expm1(-line.depth)) {}

  void add_all() const {
    const double place = sample_scattering(line_, sampler_.line());
    const float across = sampler_.line();
    if (accumulators_.far.weight != vec3(0)) add_sky(place);
    for (const Emitter& light : lighting_.lights.listed()) {
      if (light.kind == optics::LIGHT_SUN) {
        if (accumulators_.far.weight != vec3(0))
          add_from(light, place, accumulators_.far.times(static_cast<float>(stopped_)));
      } else if (const EquiangularSampler span(line_, light); !span.is_empty()) {
        add_balanced(light, span, place, 1, 1);
        add_balanced(light, span, span.sample(across), 1, 1);
      }
    }

    const Lights& lights = lighting_.lights;
    const Receiver whole{line_.point_at(line_.start), vec3(0), line_.direction * (line_.end - line_.start)};
    const auto draw = [&] { return sampler_.line(); };
    lights.for_each_choice({line_.point_at(place)}, draw, [&](const Emitter& light, float probability) {
      const EquiangularSampler span(line_, light);
      add_balanced(light, span, place, probability,
                   span.is_empty() ? 0 : lights.probability_of(lights.index_of(light), whole));
    });
    lights.for_each_choice(whole, draw, [&](const Emitter& light, float probability) {
      const EquiangularSampler span(line_, light);
      if (span.is_empty()) return;
      const double metres = span.sample(across);
      add_balanced(light, span, metres, lights.probability_of(lights.index_of(light), {line_.point_at(metres)}),
                   probability);
    });
  }

 private:
  /// The chances are of picking the light: for the point, and for the whole line.
  void add_balanced(const Emitter& light, const EquiangularSampler& span, double metres, float at_point,
                    float on_line) const {
    const double reaching = line_.density_at(metres) * std::exp(-line_.depth_before(metres));
    const double both = at_point * reaching / stopped_ + on_line * span.density(metres);
    if (reaching > 0 && both > 0)
      add_from(light, metres, accumulators_.near.times(static_cast<float>(reaching / both)));
  }

  void add_from(const Emitter& light, double metres, const Accumulator& accumulator) const {
    const dvec3 point = line_.point_at(metres);
    Ray ray{point};
    vec3 lux;
    if (light.is_punctual()) {
      const vec2 on_disc = light.radius > 0 ? optics::sample_disc(sampler_.square()) : vec2(0);
      const IncidentLight incident = incident_from(light, point);
      if (incident.lux == vec3(0)) return;
      lux = incident.lux * line_.scattering(metres, incident.direction) *
            lighting_.fog_transmittance(light, incident, point);
      aim_at(light, on_disc, vec3(0), ray);
    } else {
      const LightSample sample = sample_emitter(lighting_.world, light, point, sampler_.square());
      if (!(sample.pdf > 0)) return;
      ray = {point, *sample.target - point, 0, 1};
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
    add(line_.sample_direction(metres, sampler_.square()));
    if (!sky.is_uniform()) add(sky.sample(vec3(0), sampler_.square()).direction);
  }

  const Lighting& lighting_;
  const FogLine& line_;
  Sampler& sampler_;
  const Accumulators& accumulators_;
  double stopped_;  ///< The share of light that does not get along the line.
};

}  // namespace

double sample_scattering(const FogLine& line, float u) {
  return line.distance_at_depth(-std::log1p(u * std::expm1(-line.depth)));
}

void add_fog_light(const Lighting& lighting, const FogLine& line, Sampler& sampler, const Accumulators& accumulators) {
  FogLight(lighting, line, sampler, accumulators).add_all();
}

}  // namespace rushlight::trace
