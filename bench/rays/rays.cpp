// The ray service beside the driver's own traversal, on the same rays.
#include <algorithm>
#include <chrono>

#include "core/settings.hpp"
#include "frames.hpp"
#include "gpu_scene/rays/ray_service.hpp"
#include "rays/driver_tracer.hpp"
#include "rushlight/renderer.hpp"
#include "shaders/bench.hpp"

namespace rushlight::bench {
namespace {

// The two sides round differently, and choose differently among faces in one plane.
constexpr float same_distance_share = 1e-3f;
constexpr float same_distance_metres = 1e-4f;
// A GPU lowers its clock while the next rays are made, and takes this long under load to raise it again.
constexpr std::chrono::milliseconds warm_up_time{300};

std::shared_ptr<gpu::Device> open_with_ray_pipelines(const SettingValues& settings) {
  gpu::Adapter adapter = gpu::choose_adapter(settings.device);
  adapter.capabilities.ray_pipelines = adapter.offers_ray_pipelines;
  return std::make_shared<gpu::Device>(std::move(adapter));
}

/// So that neither side reads a texture, and the driver needs no any-hit shader.
void make_cutouts_solid(Scene& scene) {
  for (const MaterialId id : scene.materials()) {
    Material material = scene.get(id);
    if (material.alpha_mode != AlphaMode::mask) continue;
    material.alpha_mode = AlphaMode::opaque;
    scene.set(id, material);
  }
}

/// So that both sides trace their triangles.
void tessellate_shapes(Scene& scene) {
  for (const MeshId id : scene.meshes()) {
    if (const MeshRecord& record = SceneData::of(scene).meshes[id]; record.shape) scene.set(id, Mesh(record.mesh));
  }
}

std::vector<ListedHit> hits_in(gpu::Ticket& ticket, int download) {
  const std::span<const std::byte> bytes = ticket.bytes(download);
  std::vector<ListedHit> hits(bytes.size() / sizeof(ListedHit));
  std::memcpy(hits.data(), bytes.data(), bytes.size());
  return hits;
}

double percent_agreeing(std::span<const ListedHit> ours, std::span<const ListedHit> theirs, bool any_hit) {
  double agreeing = 0;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    const bool is_as_far = std::abs(ours[i].t - theirs[i].t) <= same_distance_share * ours[i].t + same_distance_metres;
    agreeing += ours[i].is_miss() == theirs[i].is_miss() && (any_hit || ours[i].is_miss() || is_as_far);
  }
  return 100 * agreeing / static_cast<double>(ours.size());
}

/// A scene on the GPU, with each way to trace it.
class RayBench {
 public:
  RayBench(const Scene& scene, const Options& options, const Report& report);

  /// Reports a set of rays, and returns the ray service's hits.
  std::vector<ListedHit> measure(const std::string& name, const std::vector<ListedRay>& rays, bool any_hit);

  Projection projection;
  std::optional<TriangleSoup> soup;

 private:
  /// Each of `sides` traces all rays, in a section of its name. Returns their hits.
  std::vector<gpu::BufferId> add_passes(gpu::BufferId rays, bool any_hit);

  const SceneData& scene_;
  const Report& report_;
  gpu::FrameGraph graph_;
  gpu_scene::WorldCopy world_;
  gpu_scene::WorldCursor cursor_;
  gpu_scene::RayService service_{gpu_scene::RayService::Spheres::exact};  ///< As the tracers have it.
  std::optional<DriverTracer> driver_;
  std::vector<const char*> sides_{"stream", "inline"};
  int repeats_;
};

RayBench::RayBench(const Scene& scene, const Options& options, const Report& report)
    : scene_(SceneData::of(scene)),
      report_(report),
      graph_(open_with_ray_pipelines(values_of(scene.settings()))),
      repeats_(options.frames.value_or(graph_.capabilities().software ? 1 : 7)) {
  const Size size = options.size.value_or(graph_.capabilities().software ? Size{160, 90} : Size{1920, 1080});
  projection = make_projection(scene_, camera_of(scene, options), size);
  world_.update(graph_, scene_, cursor_, false);
  graph_.submit();
  soup.emplace(scene_, world_, projection.origin);
  if (!graph_.capabilities().ray_pipelines) return;
  driver_.emplace(graph_, *soup);
  sides_.push_back("driver");
}

std::vector<gpu::BufferId> RayBench::add_passes(gpu::BufferId rays, bool any_hit) {
  const gpu_scene::World world = world_.update(graph_, scene_, cursor_, false);
  const gpu_scene::Trees trees = service_.trees(graph_, world_, scene_, projection.origin);
  const auto count = static_cast<std::uint32_t>(rays.bytes / sizeof(ListedRay));
  std::vector<gpu::BufferId> hits(sides_.size());
  // No side can pass off what an earlier run left.
  for (gpu::BufferId& list : hits) graph_.fill(list = graph_.buffer(count * sizeof(ListedHit)));
  const gpu::BufferId stream = graph_.upload(gpu::bytes_of(std::vector{uvec4(count, 0, 0, 0)}));

  graph_.section(sides_[0]);
  gpu::Pass& pass = graph_.compute(shaders::time_stream).variant(world.texture_pools, any_hit);
  trees.cover_stream(pass.read(world, trees, rays).write(stream, hits[0]).constants(trees.tops), stream, count);
  graph_.section(sides_[1]);
  graph_.compute(shaders::time_inline)
      .variant(world.texture_pools, any_hit)
      .read(world, trees, rays)
      .write(hits[1])
      .constants(trees.tops, count)
      .cover(count);
  if (driver_) {
    graph_.section(sides_.back());
    driver_->trace(graph_, rays, hits.back(), any_hit);
  }
  return hits;
}

std::vector<ListedHit> RayBench::measure(const std::string& name, const std::vector<ListedRay>& rays, bool any_hit) {
  if (rays.empty()) return {};
  const auto count = static_cast<double>(rays.size());
  const std::shared_ptr<gpu::Buffer> list = graph_.lasting_buffer(rays.size() * sizeof(ListedRay));
  graph_.copy(graph_.stage(gpu::bytes_of(rays)), graph_.import(list));
  std::vector<int> downloads;
  for (const gpu::BufferId hits : add_passes(graph_.import(list), any_hit)) downloads.push_back(graph_.download(hits));
  const std::shared_ptr<gpu::Ticket> first = graph_.submit();
  first->timings();
  const auto warm = std::chrono::steady_clock::now() + warm_up_time;
  while (!graph_.capabilities().software && std::chrono::steady_clock::now() < warm) {
    add_passes(graph_.import(list), any_hit);
    graph_.submit();
  }
  std::vector<std::shared_ptr<gpu::Ticket>> runs;
  for (int run = 0; run < repeats_; ++run) {
    add_passes(graph_.import(list), any_hit);
    runs.push_back(graph_.submit());
  }

  Case result{.name = name, .device = graph_.capabilities().name};
  for (const std::string_view side : sides_) {
    std::vector<double> ms;
    for (const auto& run : runs) ms.push_back(std::ranges::find(run->timings(), side, &gpu::Ticket::Section::name)->ms);
    std::ranges::sort(ms);
    result.figures.push_back({std::string(side) + "_mrays_per_s", count / ms[ms.size() / 2] / 1e3});
  }
  std::vector<ListedHit> ours = hits_in(*first, downloads[0]);
  double least = 100;
  for (const int other : std::span(downloads).subspan(1))
    least = std::min(least, percent_agreeing(ours, hits_in(*first, other), any_hit));
  result.figures.push_back({"disagree_percent", 100 - least});
  const auto misses = static_cast<double>(std::ranges::count_if(ours, &ListedHit::is_miss));
  result.figures.insert(result.figures.end(), {{"hit_percent", 100 - 100 * misses / count}, {"mrays", count / 1e6}});
  report_(result);
  return ours;
}

}  // namespace

void rays(const Options& options, const Report& report) {
  Scene scene = (options.model ? options.model() : make_demo("street")).scene;
  if (options.apply_settings) options.apply_settings(scene.settings());
  make_cutouts_solid(scene);
  tessellate_shapes(scene);
  RayBench bench(scene, options, report);
  std::vector<ListedRay> queue = camera_rays(bench.projection);
  std::vector<ListedHit> hits = bench.measure("rays/camera", queue, false);
  for (const int bounce : {1, 2, 3}) {
    const std::vector<PathVertex> vertices = path_vertices(*bench.soup, queue, hits);
    const std::string suffix = "-" + std::to_string(bounce);
    queue = diffuse_rays(vertices, 2 * bounce);
    hits = bench.measure("rays/diffuse" + suffix, queue, false);
    bench.measure("rays/shadow" + suffix,
                  shadow_rays(vertices, SceneData::of(scene), *bench.soup, bench.projection.origin, 2 * bounce + 1),
                  true);
  }
}

}  // namespace rushlight::bench
