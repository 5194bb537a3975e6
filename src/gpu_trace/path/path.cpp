// A wavefront path tracer (Laine, Karras and Aila 2013). All the paths of a wave take each step together, and those
// that go on are packed into a new list, so that no thread idles beside a longer path.
#include <cstring>

#include "gpu_trace/integrator.hpp"
#include "shaders/gpu_trace.hpp"

namespace rushlight::gpu_trace {
namespace {

constexpr std::size_t field_bytes = sizeof(uvec4);
/// After this many vertices the host looks whether any path is left.
constexpr std::uint32_t vertices_per_submission = 16;

// Of queues.glsl.
std::size_t path_fields(const FrameScene& scene) {
  return 4 + (scene.has(HAS_GLASS) ? 1 : 0) + (scene.has(HAS_FOG) ? 1 : 0);
}

std::size_t shadow_fields(const FrameScene& scene) {
  return scene.has(HAS_DIMMED_SHADOWS) ? 5 : 3;
}

/// The most that a vertex sends, from its surface and from the fog before it.
std::uint32_t shadow_rays(const FrameScene& scene) {
  const LightsSetup& lights = scene.setup.lights;
  const std::uint32_t sky = scene.setup.sky.scale != vec3(0) ? 1 : 0;
  const std::uint32_t from_surface = sky + lights.choice_count + lights.listed_count;
  return std::max(from_surface + (scene.has(HAS_FOG) ? 2 * from_surface - lights.listed_count : 0), 1u);
}

/// If no scattered ray can find light without scattering again, the last is not traced.
std::uint32_t last_vertex(const FrameScene& scene) {
  const bool rays_find_light =
      scene.setup.sky.scale != vec3(0) || scene.has(HAS_LAMPS | HAS_GLOWING_OBJECTS) || scene.world.has(UNLIT);
  return scene.setup.bounces + (rays_find_light ? 1 : 0);
}

/// A buffer that lasts from one submission to the next, but need not keep its content when it grows.
class Room {
 public:
  gpu::BufferId of(gpu::FrameGraph& graph, std::size_t bytes) {
    if (bytes > bytes_) {
      buffer_.reset();
      buffer_ = graph.lasting_buffer(bytes_ = bytes);
    }
    return graph.import(buffer_).part(0, bytes);
  }

 private:
  std::shared_ptr<gpu::Buffer> buffer_;
  std::size_t bytes_ = 0;
};

class PathIntegrator final : public Integrator {
 public:
  std::size_t bytes_per_sample(const FrameScene& scene) const override {
    return field_bytes * (2 * path_fields(scene) + 1 + shadow_rays(scene) * (shadow_fields(scene) + 2));
  }

  WaveLight trace(Work& work, const Wave& wave, std::span<const std::uint32_t> counts) override {
    gpu::FrameGraph& graph = work.graph;
    size_ = wave.size;
    const std::uint32_t last = last_vertex(work.scene());
    graph.section("start paths");
    graph.fill(sums(work));
    gpu::BufferId stream = zeroed_head(graph);
    const gpu::BufferId tiles = graph.upload(std::as_bytes(counts)), first = paths(work, 0);
    work.scene()
        .shading(graph, shaders::start_paths)
        .read(tiles)
        .write(stream, first)
        .constants(wave)
        .cover(std::size_t{size_});

    for (std::uint32_t vertex = 0; vertex <= last; ++vertex) {
      if (vertex > 0 && vertex % vertices_per_submission == 0) {
        const int head = graph.download(stream);
        uvec4 left;
        std::memcpy(&left, work.run()->bytes(head).data(), sizeof left);
        if (left.x == 0) break;
        stream = graph.buffer(sizeof left);
        graph.update(stream, std::as_bytes(std::span(&left, 1)));
      }
      stream = add_vertex(work, stream, vertex, last);
    }
    return {sums(work), shadow_rays(work.scene())};
  }

 private:
  static gpu::BufferId zeroed_head(gpu::FrameGraph& graph) {
    const gpu::BufferId head = graph.buffer(field_bytes);
    graph.fill(head);
    return head;
  }

  gpu::BufferId paths(Work& work, std::uint32_t vertex) {
    return paths_[vertex % 2].of(work.graph, size_ * path_fields(work.scene()) * field_bytes);
  }

  gpu::BufferId sums(Work& work) {
    return sums_.of(work.graph, std::size_t{size_} * shadow_rays(work.scene()) * field_bytes);
  }

  /// Returns the stream of the paths that go on.
  gpu::BufferId add_vertex(Work& work, gpu::BufferId stream, std::uint32_t vertex, std::uint32_t last) {
    const FrameScene& scene = work.scene();
    gpu::FrameGraph& graph = work.graph;
    const gpu::BufferId now = paths(work, vertex), next = paths(work, vertex + 1), light = sums(work),
                        faults = work.faults();
    graph.section(vertex == 0 ? "camera rays" : "scattered rays");
    const gpu::BufferId hits = hits_.of(graph, size_ * field_bytes), command = zeroed_head(graph);
    gpu::Pass& search = scene.tracing(graph, shaders::find_path_hits);
    search.read(now).write(stream, hits, command, faults).constants(size_).variant_at(2, vertex == 0);
    scene.trees.cover_stream(search, stream, size_);
    if (scene.has(HAS_BLENDS))
      scene.tracing(graph, shaders::pass_blends)
          .read(now, command)
          .write(hits, faults)
          .constants(size_, vertex)
          .indirect(command);

    graph.section("shading");
    const std::uint32_t shadow_size = size_ * shadow_rays(scene);
    const gpu::BufferId shadows = shadows_.of(graph, shadow_size * shadow_fields(scene) * field_bytes);
    const gpu::BufferId next_stream = zeroed_head(graph), shadow_stream = zeroed_head(graph);
    scene.shading(graph, shaders::shade_paths)
        .read(now, hits, command)
        .write(next_stream, next, shadow_stream, shadows, light, faults)
        .constants(size_, shadow_size, vertex, last)
        .indirect(command);
    if (vertex <= static_cast<std::uint32_t>(scene.setup.bounces))
      add_shadows(work, shadows, shadow_stream, shadow_size);
    return next_stream;
  }

  void add_shadows(Work& work, gpu::BufferId shadows, gpu::BufferId stream, std::uint32_t size) {
    const FrameScene& scene = work.scene();
    gpu::FrameGraph& graph = work.graph;
    graph.section("shadow rays");
    const gpu::BufferId light = sums(work), faults = work.faults(1);
    const gpu::BufferId unsure = graph.work_list(scene.has(HAS_DIMMED_SHADOWS) ? size : 0);
    gpu::Pass& search = scene.tracing(graph, shaders::trace_path_shadows);
    search.read(shadows).write(stream, light, unsure, faults).constants(size);
    scene.trees.cover_stream(search, stream, size);
    if (!scene.has(HAS_DIMMED_SHADOWS)) return;
    graph.section("dimmed shadows");
    scene.tracing(graph, shaders::dim_path_shadows)
        .read(shadows, unsure)
        .write(light, faults)
        .constants(size)
        .indirect(unsure);
  }

  std::uint32_t size_ = 0;
  std::array<Room, 2> paths_;
  Room hits_, shadows_, sums_;
};

}  // namespace

std::unique_ptr<Integrator> make_path_integrator() {
  return std::make_unique<PathIntegrator>();
}

}  // namespace rushlight::gpu_trace
