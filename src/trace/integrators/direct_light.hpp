#pragma once

#include "trace/camera/sampler.hpp"
#include "trace/integrators/path_state.hpp"
#include "trace/integrators/shadow_queue.hpp"
#include "trace/lights/lights.hpp"
#include "trace/lights/sky.hpp"
#include "trace/media/fog.hpp"

// Light straight from its sources. See optics/transport.h.
namespace rushlight::trace {

/// Everything that a frame's rays read.
struct Lighting {
  /// Whether a scattered ray may find light without scattering again.
  bool rays_find_light() const {
    return !sky.is_dark() || !lights.lamps().empty() || lights.has_glowing_objects() || world.has_unlit();
  }
  /// The share of a punctual light's beam that fog lets reach a point.
  float fog_transmittance(const Emitter& light, const IncidentLight& incident, dvec3 point) const {
    return light.kind == optics::LIGHT_SUN ? 1 : air.transmittance({point, incident.direction, 0, incident.distance});
  }

  const World& world;
  const Lights& lights;
  const Sky& sky;
  const Atmosphere& air;
  std::optional<vec4> backdrop;
  bool backdrop_is_cut_out = false;
};

/// Fog dims and scatters the light of near sources all along its way. For the sun and the sky there is fog only on the
/// way to the eye, so a path carries their light with another weight.
struct Accumulators {
  Accumulator near, far;
};

/// What the guide says at a surface. By default nothing.
struct VertexGuide {
  optics::GuidedPdf pdf_of(vec3 direction) const { return guided_pdf(words, guidance, direction); }

  optics::Guidance guidance = optics::no_guidance();
  optics::GuideWords words{};
  optics::GuideRecord* record = nullptr;  ///< On a training path.
};
inline const VertexGuide no_vertex_guide;

/// A surface that a path has reached.
struct Vertex {
  const Surface& surface;
  const LobeProbabilities& lobes;
  const PathState& state;
  const VertexGuide& guide = no_vertex_guide;
};

inline vec3 punctual_response(const Vertex& vertex, vec3 to_light) {
  return punctual_response(vertex.surface.bsdf, vertex.lobes, vertex.state, to_light);
}

/// How a tracer goes on from a surface: by one lobe that it picks by chance, or by each but the diffuse one.
enum class Branching { one_lobe, glossy_lobes };

/// One estimate of the light that those lobes scatter, from the lights that are sampled and from the sky.
void add_sampled_light(const Lighting& lighting, const Vertex& vertex, Branching branching, Sampler& sampler,
                       const Accumulators& accumulators);
/// One estimate of what a punctual light gives.
void add_punctual_light(const Lighting& lighting, const Vertex& vertex, const Emitter& light, Sampler& sampler,
                        const Accumulator& accumulator);
/// The shadow ray from a surface to a sample of a light.
Ray ray_to(const Surface& surface, const LightSample& sample);

/// What a ray finds up to its hit, or beyond the scene if it has none.
struct RayEmission {
  float t;        ///< Where it stops.
  vec3 lamps{0};  ///< From those that it passes, as fog has dimmed them.
  bool ends = false;
  vec4 end{0};  ///< If it ends short of any surface: the sky, the backdrop or a lamp that the camera sees, before fog.
};
RayEmission emission_along(const Lighting& lighting, const PathState& state, Ray ray, const Hit& hit);

/// What a surface gives off itself, as far as the ray that found it is to count it.
vec3 surface_emission(const Lighting& lighting, const PathState& state, const Surface& surface, const Hit& hit);

}  // namespace rushlight::trace
