// Kajiya 1986, "The Rendering Equation", with next-event estimation. A batch of paths goes forward together, a vertex
// at a time, so that their rays can be traced as streams.
#include <utility>

#include "core/per_thread.hpp"
#include "trace/integrators/fog_light.hpp"
#include "trace/integrators/guide_recorder.hpp"
#include "trace/integrators/integrators.hpp"

namespace rushlight::trace {
namespace {

/// What a path has to do next.
enum class NextStep { nothing, find_hit, shade };

class Path {
 public:
  /// With a recorder, it is a training path.
  Path(const Lighting& lighting, const TraceOptions& options, const PlacedGuide& guide, const CameraSample& sample,
       ShadowQueue& shadows, FogLine& fog, GuideRecorder* recorder)
      : ray(sample.ray),
        lighting_(lighting),
        guide_(guide),
        recorder_(recorder),
        shadows_(shadows),
        fog_(fog),
        sampler_(make_sampler(sample.seed, sample.index)),
        events_left_(options.bounces + 1) {
    look_at(sample.hit);
  }

  void look_at(const Hit& found) {
    hit = found;
    if (hit) new (&surface_) Surface(surface_at(lighting_.world, ray, found));  // In place, since a copy would stall.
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
    if (state_.volume_count > 0 || surface.material->absorbs) {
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

  vec3 throughput() const { return glm::max(near_, far_); }

  /// A training path also starts a record here.
  VertexGuide consult_guide(const Surface& surface, const LobeProbabilities& lobes) {
    const PathGuide& guide = guide_.guide;
    VertexGuide here;
    if ((guide.empty() && !recorder_) || !takes_guidance(surface.bsdf, lobes)) return here;
    const vec3 position = surface.position - guide_.eye;
    const float weight = guide_weight(surface.bsdf, throughput());
    if (recorder_) here.record = &recorder_->add(position, surface.bsdf.normal, weight, std::exchange(light_, vec3(0)));
    if (guide.empty()) return here;
    const std::uint32_t cell = guide.cell_at(position, surface.bsdf.normal);
    here.guidance =
        make_guidance(cell, guide.cells[cell], weight, guide.dark_light, recorder_ != nullptr, pixel_light_);
    here.words = {guide.words.data()};
    return here;
  }

  void add_direct_light(const Vertex& vertex) {
    using optics::GUIDE_LIGHTS, optics::GUIDE_SKY, optics::GUIDE_SUNS;
    const VertexGuide& guide = vertex.guide;
    const bool plays = guide.guidance.pixel_light > 0;
    const float u = plays ? draw_line(sampler_) : 0;
    const auto roulette = [&](std::uint32_t kind) {
      return ShadowRoulette{guide.guidance, kind, u,
                            guide.record ? &guide.record->offered[static_cast<int>(kind)] : nullptr};
    };
    const ShadowRoulette sky = roulette(GUIDE_SKY), suns = roulette(GUIDE_SUNS), lights = roulette(GUIDE_LIGHTS);
    const auto accumulator = [&](const ShadowRoulette& of, vec3 weight) {
      return Accumulator{shadows_, guide.record ? recorder_->arrived(of.kind) : light_, weight,
                         plays || guide.record ? &of : nullptr};
    };
    add_sampled_light(lighting_, vertex, Branching::one_lobe, sampler_,
                      {accumulator(lights, near_), accumulator(sky, far_)});
    for (const Emitter& sun : lighting_.lights.listed())
      add_punctual_light(lighting_, vertex, sun, sampler_, accumulator(suns, far_));
  }

  NextStep scatter(Surface& surface) {
    if (disperses(surface) && !std::exchange(state_.is_dispersed, true)) {
      state_.wavelength = path_wavelength(sampler_);
      scale(optics::wavelength_weight(state_.wavelength));
    }
    const LobeProbabilities lobes = state_.prepare_to_scatter(surface);
    if (!lobes.scatters) return NextStep::nothing;
    const vec2 u = draw_square(sampler_);
    const VertexGuide guide = consult_guide(surface, lobes);
    add_direct_light({surface, lobes, state_, guide});
    if (recorder_ && recorder_->is_full()) return NextStep::nothing;

    const optics::Bounce bounce = sample_bounce(surface.bsdf, lobes, surface.geometric_normal, guide.words,
                                                guide.guidance, recorder_ != nullptr, u);
    if (guide.record) guide.record->bounce = bounce.record;
    scale(bounce.ray.weight);
    state_.scatter(surface, bounce.lobe, bounce.ray);
    state_.sky_guide = bounce.sky_guide;
    return go_on(surface.ray_towards(bounce.ray.direction),
                 bounce_survival(guide.guidance, bounce.advantage, throughput(), pixel_light_));
  }

  NextStep go_on(const Ray& next, float survival) {
    if (!(optics::max_component(throughput()) > 0) || (events_left_ == 0 && !lighting_.rays_find_light()))
      return NextStep::nothing;
    // A mirror may show a lamp, however dim it is.
    if (survival < 1 && scattered_ && !state_.sharp && !recorder_) {
      if (draw_line(sampler_) >= survival) return NextStep::nothing;
      scale(vec3(1 / survival));
    }
    scattered_ = true;
    state_.redirect(ray, next);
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
    return go_on({fog_.point_at(metres), direction}, optics::unguided_survival(throughput(), pixel_light_));
  }

  const Lighting& lighting_;
  const PlacedGuide& guide_;
  GuideRecorder* recorder_;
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
  float pixel_light_ = 0;  ///< See optics::make_guidance().
  vec3 light_{0};
  float clearness_ = 0;
};

struct Batch {
  std::vector<Path> paths;
  std::vector<Path*> going;
  std::vector<Ray> rays;  ///< Of those that are going.
  std::vector<Hit> hits;
};

/// Training paths have a recorder each.
void trace_batch(const Lighting& lighting, const TraceOptions& options, const PlacedGuide& guide,
                 std::span<const CameraSample> samples, std::span<GuideRecorder> recorders, std::span<vec4> light) {
  // Each thread keeps its lists: a batch is over too soon to pay for their pages.
  thread_local auto& shadow_lists = new_for_thread<ShadowQueue::Lists>();
  thread_local auto& batch = new_for_thread<Batch>();
  auto& [paths, going, rays, hits] = batch;
  ShadowQueue shadows(lighting.world, &shadow_lists);
  HoleFilter filter(lighting.world);
  FogLine fog;
  paths.clear();
  going.clear();
  paths.reserve(samples.size());
  hits.resize(samples.size());
  for (std::size_t index = 0; index < samples.size(); ++index) {
    GuideRecorder* recorder = recorders.empty() ? nullptr : &recorders[index];
    going.push_back(&paths.emplace_back(lighting, options, guide, samples[index], shadows, fog, recorder));
  }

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

}  // namespace

void trace_paths(const Lighting& lighting, const TraceOptions& options, const PlacedGuide& guide,
                 std::span<const CameraSample> samples, std::span<vec4> light) {
  trace_batch(lighting, options, guide, samples, {}, light);
}

void record_paths(const Lighting& lighting, const TraceOptions& options, const PlacedGuide& guide,
                  std::span<const CameraSample> samples, std::span<GuideRecord> records) {
  std::vector<GuideRecorder> recorders;
  for (std::size_t path = 0; path < samples.size(); ++path)
    recorders.emplace_back(records.subspan(path * optics::GUIDE_PATH_RECORDS, optics::GUIDE_PATH_RECORDS));
  std::vector<vec4> found(samples.size());
  trace_batch(lighting, options, guide, samples, recorders, found);
  for (std::size_t path = 0; path < samples.size(); ++path) recorders[path].finish(found[path]);
}

}  // namespace rushlight::trace
