#version 460
// Whitted's tree of rays, as in trace/integrators/whitted.cpp, with a thread for each sample. A surface that has more
// rays to send waits on a stack, and is looked up again. Its strongest ray goes last, in its place, so the
// stack grows only as branches grow faint.
#define TRACES_RAYS
#define MORE_BUFFERS     \
  WordsIn counts;        \
  OccludersIn occluders; \
  VectorsOut sums;       \
  WordsOut faults
#define MORE_CONSTANTS \
  Wave wave;           \
  uint occluder_count
#include "gpu_trace/whitted/occluders.glsl"
// After the type of the occluders.
#include "gpu_trace/whitted/branch_light.glsl"

// Groups this large hold a driver to fewer registers, and more threads then hide each other's waits.
layout(local_size_x = 384) in;

// Halving takes any weight below the faintest in half as many steps, and each leaves two on the stack at most.
const int STACK_SIZE = 28;

// A branch, and a surface along it.
struct Visit {
  Branch branch;
  Layer layer;
  uint layers_passed;
  int next_child;  // Of the surface; negative before the surface has been found.
};

Visit stack[STACK_SIZE];
PixelSample own;
vec3 light = vec3(0.0);
float clearness = 0.0;  // What shows through the picture.

bool met_dispersion = false;

// Takes in what glows along a branch, up to its next surface, and finds the fog on the way. Returns whether there is
// one.
bool reach_surface(inout Visit at, out Ray part, inout FogPassage fog) {
  Branch branch = at.branch;
  part = branch.ray;
  part.start = max(part.start, at.layer.found.t);
  at.layer = next_layer(branch.ray, branch.state.history.from_camera, at.layer.found);
  if (at.layer.hit.instance != ABSENT) part.reach = at.layer.found.t;
  RayEmission emission = emission_along(branch.state, part, at.layer.hit.instance != ABSENT);
  light += branch.throughput * emission.lamps;
  if (!air_is_clear() && !is_in_volume(branch.state) && (branch.state.history.sharp || !emission.ends)) {
    fog = FogPassage(fog_along(Ray(part.origin, part.direction, emission.t, part.start, ABSENT, 0u)), branch.throughput,
                     at.layers_passed);
    at.branch.throughput *= exp(-fog.line.depth);
  }
  if (!emission.ends) return true;
  light += at.branch.throughput * emission.end.rgb;
  clearness += weight_of(at.branch) * (1.0 - emission.end.a);
  return false;
}

// The `rank`th of the lobes in `bits`, with the most probable last.
uint lobe_by_rank(uint bits, LobeProbabilities lobes, int rank) {
  uint strongest = 0u;
  float most = 0.0;
  [[unroll]] for (uint lobe = LOBE_SPECULAR; lobe < LOBE_COUNT; ++lobe) {
    if ((bits >> lobe & 1u) == 0u || lobes.of[lobe] <= most) continue;
    strongest = lobe;
    most = lobes.of[lobe];
  }
  bits &= ~(1u << strongest);
  [[unroll]] for (int skipped = 0; skipped + 1 < int(LOBE_COUNT); ++skipped) bits &= skipped < rank ? bits - 1u : bits;
  return bits == 0u ? strongest : uint(findLSB(bits));
}

// Those of its rough lobes, and then those of its smooth ones.
int child_count(Branch branch, Surface surface, LobeProbabilities lobes) {
  uint bits = branching_lobes(surface.bsdf, lobes);
  return rough_ray_count(surface.bsdf, lobes, weight_of(branch)) * bitCount(bits % (1u << LOBE_COUNT)) +
         bitCount(bits >> LOBE_COUNT);
}

Branch child_of(Branch branch, Surface surface, LobeProbabilities lobes, int child) {
  uint bits = branching_lobes(surface.bsdf, lobes);
  uint rough_bits = bits % (1u << LOBE_COUNT);
  int rays = rough_ray_count(surface.bsdf, lobes, weight_of(branch));
  int rough = rays * bitCount(rough_bits);
  bool is_rough = child < rough;
  int index = is_rough ? child % rays : 0;
  uint lobe = lobe_by_rank(is_rough ? rough_bits : bits >> LOBE_COUNT, lobes, is_rough ? child / rays : child - rough);
  Sampler numbers = branch_sampler(own.seed, own.index, branch.key + ROUGH_KEY, index, rays);
  LobeSample scattered =
      sample_lobe(surface.bsdf, lobe, is_rough ? draw_square(numbers) : vec2(0.0), surface.geometric_normal);
  scatter(branch.state, surface, lobe, scattered.pdf);
  branch.ray = masked_ray(ray_towards(surface, scattered.direction), unseen_by_path(branch.state.history));
  branch.throughput *= scattered.weight / float(is_rough ? rays : 1);
  branch.key = child_key(branch.key, lobe, index);
  ++branch.events;
  return branch;
}

Visit start_of(Branch branch) {
  return Visit(branch, Layer(NO_HIT, MISS, 0.0), 0u, -1);
}

// Whether it scatters no more.
bool is_cut(Branch branch) {
  return branch.events > setup.bounces ||
         (branch.events > 0 && weight_of(branch) < faintest_branch(int(setup.samples)));
}

// Or what lies behind it, with no light to scatter.
bool may_show_itself(Layer layer) {
  Instance instance = world.instances.at[layer.hit.instance];
#ifdef CODED_SURFACES
  if (has_code_trait(world, instance.material, CODE_SHAPES_GLOW)) return true;
#endif
  return (HAS(GLOWING_OBJECTS) && world.materials.at[instance.material].factors.emission != vec3(0.0)) ||
         (instance.flags & (UNLIT | BLENDED)) != 0u;
}

// Goes on from a visit to the next. Returns false if that is to come from the stack.
bool advance(inout Visit at, inout int top) {
  bool is_new = at.next_child < 0;
  if (is_new && weight_of(at.branch) == 0.0) return false;
  Ray part;
  FogPassage fog;
  fog.line.depth = 0.0;
  bool has_surface = !is_new || reach_surface(at, part, fog);
  if (is_new && has_surface && is_cut(at.branch) && !may_show_itself(at.layer)) has_surface = false;
  if (!HAS(FOG) && !has_surface) return false;

  Surface surface;
  LobeProbabilities lobes = no_lobes();
  Branch child = at.branch;
  if (has_surface) {
    surface = surface_at(at.branch.ray, at.layer.hit);
    if (is_new) at.branch.throughput *= volume_transmittance(at.branch.state, surface, part);
    child.throughput = at.branch.throughput * at.layer.alpha;
    met_dispersion = met_dispersion || disperses(surface);
    if (!is_cut(child)) lobes = prepare_to_scatter(child.state, surface);
    if (is_new) light += child.throughput * surface_emission(child.state, child.ray, surface);
  }
  if (is_new) light += direct_light(own, fog, child, surface, lobes);
  if (!has_surface) return false;

  int first = max(at.next_child, 0);
  int count = child_count(child, surface, lobes);
  // Two at a time, so that glass need not be looked up again.
  at.next_child = min(first + 2, count);
  int last = at.next_child - 1;
  bool waits = at.next_child < count;
  bool passes = HAS(BLENDS) && !waits && at.layer.alpha < 1.0 && at.layers_passed + 1u < MOST_LAYERS;
  if (passes) {
    at.branch.throughput *= 1.0 - at.layer.alpha;
    ++at.layers_passed;
    at.next_child = -1;
  }
  // What lies behind a blended surface goes first if it is the fainter.
  Visit behind = at;
  bool behind_is_first = passes && at.layer.alpha > 0.5;
  waits = waits || (passes && !behind_is_first);
  if (top + 2 > STACK_SIZE) {
    report_fault(faults);
    return false;
  }
  [[dont_unroll]] for (int number = last; number >= first - int(behind_is_first); --number) {
    if (waits) stack[top++] = at;
    at = start_of(child_of(child, surface, lobes, max(number, 0)));
    if (HAS(BLENDS) && number < first) at = behind;
    waits = true;
  }
  return waits;
}

void main() {
  own = sample_of(wave, counts, THREAD_INDEX);
  if (THREAD_INDEX >= wave.size) return;
  Ray first_ray = sample_camera(own.pixel, whitted_point(own.index, setup.samples), own.seed, own.index);
  Branch root = Branch(first_ray, state_at_camera(), vec3(1.0), 0, 0u);
  vec4 sum;
  // A tree that meets a dispersive volume is traced again for each other channel.
  for (uint channel = 0u; channel < (WITH_RARE_LAYERS && met_dispersion ? 3u : 1u); ++channel) {
    root.state.wavelength = channel_wavelength(channel);
    light = vec3(0.0);
    Visit at = start_of(root);
    for (int top = 0; own.is_wanted;) {
      if (advance(at, top)) continue;
      if (top == 0) break;
      at = stack[--top];
    }
    sum = channel == 0u ? vec4(light, clearness)
                        : vec4(mix(sum.rgb, light, equal(uvec3(0u, 1u, 2u), uvec3(channel))), sum.a);
  }
  sums.at[THREAD_INDEX] = sum;
  check_loops(faults);
}
