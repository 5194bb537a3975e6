// Kajiya 1986, "The Rendering Equation", with next-event estimation. A batch of paths goes forward together, a vertex
// at a time, so that their rays can be traced as streams.
#include "trace/integrators/fog_light.hpp"
#include "trace/integrators/integrators.hpp"

namespace rushlight::trace {
namespace {

/// What a path has to do next.
enum class NextStep { nothing, find_hit, shade };

class Path {
 public:
  Path(const Lighting& lighting, const TraceOptions& options, const CameraSample& sample, ShadowQueue& shadows,
       FogLine& fog)
      : ray(sample.ray),
        lighting_(lighting),
        shadows_(shadows),
        fog_(fog),
        sampler_(make_sampler(sample.seed, sample.index)),
        events_left_(options.bounces + 1) {
    look_at(sample.hit);
  }

  void look_at(const Hit& found) {
    hit = found;
    if (hit) new (&surface_) Surface(surface_at(lighting_.world, ray, hit));  // In place, since a copy would stall.
  }

  /// Takes in what lies along `ray` and at `hit`, and scatters.
  [[gnu::flatten]] NextStep shade() {
    start_vertex(sampler_, crossed_++);
    const RayEmission emission = emission_along(lighting_, state_, ray, hit);
    light_ += near_ * emission.lamps;
    if (!lighting_.air.is_clear() && state_.volume_count == 0) {
      if (const std::optional<NextStep> next = cross_fog(emission)) return *next;
    }
    if (emission.ends) {
      light_ += far_ * vec3(emission.end);
      if (state_.from_camera) clearness_ = haze_ * (1 - emission.end.a);
      return NextStep::nothing;
    }

    Surface& surface = surface_;
    if (state_.volume_count > 0 || surface.material->bounds_volume) {
      scale(state_.transmittance(surface, (hit.t - ray.t_min) * glm::length(ray.direction)));
    }
    if (surface.alpha < 1 && draw_line(sampler_) >= surface.alpha) {
      ray.t_min = hit.t;
      look_at(surface_behind(lighting_.world, ray, hit));
      return NextStep::shade;
    }
    light_ += near_ * surface_emission(lighting_, state_, surface, hit);
    return events_left_-- > 0 ? scatter(surface) : NextStep::nothing;
  }

  /// Once the shadow queue has been flushed.
  vec4 result() const { return {light_, 1 - clearness_}; }

  Ray ray;
  Hit hit;

 private:
  Accumulators accumulators() { return {{shadows_, light_, near_}, {shadows_, light_, far_}}; }

  void scale(vec3 factor) {
    near_ *= factor;
    far_ *= factor;
  }

  NextStep scatter(Surface& surface) {
    const LobeProbabilities lobes = state_.prepare_to_scatter(surface);
    if (!lobes.scatters) return NextStep::nothing;
    vec2 u = draw_square(sampler_);
    const Vertex vertex{surface, lobes, state_};
    add_sampled_light(lighting_, vertex, Branching::one_lobe, sampler_, accumulators());
    for (const Emitter& sun : lighting_.lights.listed())
      add_punctual_light(lighting_, vertex, sun, sampler_, accumulators().far);

    const bool has_one_lobe = surface.bsdf.is_lambertian;
    const Lobe lobe = has_one_lobe ? LOBE_DIFFUSE : pick_lobe(lobes, u.x);
    const LobeSample scattered = sample_lobe(surface.bsdf, lobe, u, surface.geometric_normal);
    scale(has_one_lobe ? scattered.weight : scattered.weight / lobes.of[lobe]);
    state_.scatter(surface, lobe, scattered, lobes.of[lobe]);
    return go_on(surface.ray_towards(scattered.direction));
  }

  NextStep go_on(const Ray& next) {
    const float survival = optics::max_component(glm::max(near_, far_)) / optics::ROULETTE_THROUGHPUT;
    if (!(survival > 0) || (events_left_ == 0 && !lighting_.rays_find_light())) return NextStep::nothing;
    // A mirror may show a lamp, however dim it is.
    if (survival < 1 && scattered_ && !state_.sharp) {
      if (draw_line(sampler_) >= survival) return NextStep::nothing;
      scale(vec3(1 / survival));
    }
    scattered_ = true;
    ray = next;
    ray.heeds = scattered_traits;
    return NextStep::find_hit;
  }

  /// Adds the fog's own light. Then it scatters in the fog, or returns none and goes on to the end of the ray.
  [[gnu::noinline]] std::optional<NextStep> cross_fog(const RayEmission& emission) {
    lighting_.air.find_along({ray.origin, ray.direction, ray.t_min, emission.t}, fog_);
    if (!(fog_.depth > 0)) return std::nullopt;
    const auto stopped = static_cast<float>(-std::expm1(-fog_.depth));
    const auto left = static_cast<float>(std::exp(-fog_.depth));
    // For the sun and the sky there is fog only on the way to the eye.
    const bool dims_far = state_.sharp;
    const Accumulators all = accumulators();
    if (events_left_ > 0) add_fog_light(lighting_, fog_, sampler_, {all.near, all.far.times(dims_far ? 1.0f : 0.0f)});

    const bool worth_scattering = events_left_ > 1 && (dims_far || lighting_.lights.sampled_count() > 0);
    const bool far_goes_on = !dims_far && far_ != vec3(0);
    const float most = far_goes_on || (dims_far && !emission.ends) ? 1 - optics::LEAST_PASSING_PROBABILITY : 1;
    const float probability = !worth_scattering ? 0 : emission.ends ? 1 : std::min(stopped, most);
    if (emission.ends) {
      // Nothing lies beyond, so the path can both end there and scatter.
      light_ += far_ * vec3(emission.end) * (dims_far ? left : 1);
      if (state_.from_camera) clearness_ = haze_ * left * (1 - emission.end.a);
      if (probability == 0) return NextStep::nothing;
    } else if (probability == 0 || draw_line(sampler_) >= probability) {
      near_ *= left / (1 - probability);
      far_ *= (dims_far ? left : 1) / (1 - probability);
      haze_ *= left / (1 - probability);
      return std::nullopt;
    }

    const double metres = sample_scattering(fog_, draw_line(sampler_));
    const vec3 direction = fog_.sample_direction(metres, draw_square(sampler_));
    const float pdf = fog_.direction_pdf(metres, direction);
    if (!(pdf > 0)) return NextStep::nothing;
    scale(fog_.scattering(metres, direction) * (stopped / (probability * pdf)));
    if (!dims_far) far_ = vec3(0);
    --events_left_;
    state_.leave_fog();
    return go_on({fog_.point_at(metres), direction});
  }

  const Lighting& lighting_;
  ShadowQueue& shadows_;
  FogLine& fog_;
  Sampler sampler_;
  Surface surface_;  ///< At `hit`.
  PathState state_;
  std::uint32_t crossed_ = 0;
  int events_left_;
  bool scattered_ = false;
  vec3 near_{1}, far_{1};  ///< The throughputs: see Accumulators.
  float haze_ = 1;         ///< What fog has left of the camera's ray.
  vec3 light_{0};
  float clearness_ = 0;
};

struct Batch {
  std::vector<Path> paths;
  std::vector<Path*> going;
  std::vector<Ray> rays;  ///< Of those that are going.
  std::vector<Hit> hits;
};

}  // namespace

void trace_paths(const Lighting& lighting, const TraceOptions& options, std::span<const CameraSample> samples,
                 std::span<vec4> light) {
  // Each thread keeps its lists: a batch is over too soon to pay for their pages.
  thread_local ShadowQueue::Lists shadow_lists;
  thread_local Batch batch;
  auto& [paths, going, rays, hits] = batch;
  ShadowQueue shadows(lighting.world, &shadow_lists);
  HoleFilter filter(lighting.world);
  FogLine fog;
  paths.clear();
  going.clear();
  paths.reserve(samples.size());
  hits.resize(samples.size());
  for (const CameraSample& sample : samples)
    going.push_back(&paths.emplace_back(lighting, options, sample, shadows, fog));

  while (!going.empty()) {
    // Each loop has one short job, so that the processor overlaps the work of several paths.
    std::size_t kept = 0;
    for (Path* path : going) {
      NextStep next = NextStep::shade;
      while (next == NextStep::shade) next = path->shade();
      going[kept] = path;
      kept += next == NextStep::find_hit ? 1 : 0;
    }
    going.resize(kept);
    rays.clear();
    for (const Path* path : going) rays.push_back(path->ray);
    shadows.flush();
    nearest_hits(lighting.world.tree(), rays, filter, hits);
    for (std::size_t index = 0; index < going.size(); ++index) going[index]->look_at(hits[index]);
  }
  for (std::size_t index = 0; index < paths.size(); ++index) light[index] = paths[index].result();
}

}  // namespace rushlight::trace
