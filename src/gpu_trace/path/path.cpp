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
/// A wave of training paths is as long as its sums allow, within these. A stop waits for one.
constexpr std::size_t most_training_wave = 1 << 15, most_training_sums = 1 << 23;

// Of queues.glsl.
std::size_t path_fields(const FrameScene& scene) {
  return 4 + (scene.has(HAS_GLASS) ? 1 : 0) + (scene.has(HAS_FOG) ? 1 : 0);
}

std::size_t shadow_fields(const FrameScene& scene) {
  return scene.has(HAS_DIMMED_SHADOWS) ? 5 : 3;
}

std::uint32_t sky_rays(const FrameScene& scene) {
  return scene.setup.sky.scale != vec3(0) ? 1 : 0;
}

std::uint32_t surface_shadow_rays(const FrameScene& scene) {
  return sky_rays(scene) + scene.setup.lights.choice_count + scene.setup.lights.listed_count;
}

/// The most that a vertex sends, from its surface and from the fog before it.
std::uint32_t shadow_rays(const FrameScene& scene) {
  const LightsSetup& lights = scene.setup.lights;
  const std::uint32_t from_surface = surface_shadow_rays(scene);
  return std::max(from_surface + (scene.has(HAS_FOG) ? 2 * from_surface - lights.listed_count : 0), 1u);
}

/// If no scattered ray can find light without scattering again, the last is not traced.
std::uint32_t last_vertex(const FrameScene& scene) {
  const LightsSetup& lights = scene.setup.lights;
  const bool rays_find_light = scene.setup.sky.scale != vec3(0) || lights.lamp_count > 0 ||
                               lights.first_glowing < lights.sampled_count || scene.world.has(UNLIT);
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
    record_sums_ = 0;
    sums_per_path_ = shadow_rays(work.scene());
    graph.section("start paths");
    graph.fill(sums(work));
    const gpu::BufferId stream = zeroed_head(graph);
    const gpu::BufferId tiles = graph.upload(std::as_bytes(counts)), first = paths(work, 0);
    work.scene()
        .shading(graph, shaders::start_paths)
        .read(tiles)
        .write(stream, first)
        .constants(wave)
        .cover(std::size_t{size_});
    follow_paths(work, stream);
    return {sums(work), shadow_rays(work.scene())};
  }

  bool record_paths(Work& work, std::uint32_t seed, std::span<trace::GuideRecord> records,
                    trace::Pacing& pacing) override {
    const std::size_t count = records.size() / optics::GUIDE_PATH_RECORDS;
    for (std::size_t first = 0; first < count; first += size_) {
      if (pacing.must_pause()) return false;
      record_sums_ = std::max(surface_shadow_rays(work.scene()), 1u);
      sums_per_path_ = (optics::GUIDE_PATH_RECORDS + 1) * group_sums(work.scene());
      size_ =
          std::min(count - first, std::clamp<std::size_t>(most_training_sums / sums_per_path_, 1, most_training_wave));
      const int download = add_training_wave(work, seed, static_cast<std::uint32_t>(first));
      const std::shared_ptr<gpu::Ticket> ticket = work.run();
      std::memcpy(&records[first * optics::GUIDE_PATH_RECORDS], ticket->bytes(download).data(), record_bytes());
    }
    return true;
  }

 private:
  struct GuideBuffers {
    gpu::BufferId nodes, cells, words;
  };

  static GuideBuffers upload_guide(Work& work) {
    return {work.graph.upload(gpu::bytes_of(work.guide->nodes)), work.graph.upload(gpu::bytes_of(work.guide->cells)),
            work.graph.upload(gpu::bytes_of(work.guide->words))};
  }

  std::uint32_t group_sums(const FrameScene& scene) const { return record_sums_ + shadow_rays(scene); }

  GuideSetup guide_setup(Work& work) const {
    return {!work.guide->empty(), work.guide->dark_light, record_sums_, group_sums(work.scene())};
  }

  std::size_t record_bytes() const {
    return (record_sums_ > 0 ? std::size_t{size_} * optics::GUIDE_PATH_RECORDS : 1) * sizeof(trace::GuideRecord);
  }

  /// Returns the download of its records.
  int add_training_wave(Work& work, std::uint32_t seed, std::uint32_t first_path) {
    gpu::FrameGraph& graph = work.graph;
    graph.section("guide");
    graph.fill(sums(work));
    graph.fill(records_.of(graph, record_bytes()));
    const gpu::BufferId stream = zeroed_head(graph), first = paths(work, 0);
    work.scene()
        .shading(graph, shaders::start_training_paths)
        .write(stream, first)
        .constants(size_, seed, first_path)
        .cover(std::size_t{size_});
    follow_paths(work, stream);

    graph.section("guide");
    const FrameScene& scene = work.scene();
    const gpu::BufferId light = sums(work), records = records_.of(graph, record_bytes());
    graph.compute(shaders::finish_records)
        .read(light)
        .write(records)
        .constants(guide_setup(work), size_, sky_rays(scene), scene.setup.lights.choice_count)
        .cover(std::size_t{size_} * optics::GUIDE_PATH_RECORDS);
    return graph.download(records);
  }

  /// To their ends.
  void follow_paths(Work& work, gpu::BufferId stream) {
    gpu::FrameGraph& graph = work.graph;
    const std::uint32_t last = last_vertex(work.scene());
    GuideBuffers guide = upload_guide(work);
    for (std::uint32_t vertex = 0; vertex <= last; ++vertex) {
      if (vertex > 0 && vertex % vertices_per_submission == 0) {
        const int head = graph.download(stream);
        uvec4 left;
        std::memcpy(&left, work.run()->bytes(head).data(), sizeof left);
        if (left.x == 0) break;
        stream = graph.buffer(sizeof left);
        graph.update(stream, std::as_bytes(std::span(&left, 1)));
        guide = upload_guide(work);
      }
      stream = add_vertex(work, guide, stream, vertex, last);
    }
  }

  static gpu::BufferId zeroed_head(gpu::FrameGraph& graph) {
    const gpu::BufferId head = graph.buffer(field_bytes);
    graph.fill(head);
    return head;
  }

  gpu::BufferId paths(Work& work, std::uint32_t vertex) {
    return paths_[vertex % 2].of(work.graph, size_ * path_fields(work.scene()) * field_bytes);
  }

  gpu::BufferId sums(Work& work) { return sums_.of(work.graph, std::size_t{size_} * sums_per_path_ * field_bytes); }

  /// Returns the stream of the paths that go on.
  gpu::BufferId add_vertex(Work& work, const GuideBuffers& guide, gpu::BufferId stream, std::uint32_t vertex,
                           std::uint32_t last) {
    const FrameScene& scene = work.scene();
    gpu::FrameGraph& graph = work.graph;
    const gpu::BufferId now = paths(work, vertex), next = paths(work, vertex + 1), light = sums(work),
                        faults = work.faults();
    graph.section(vertex == 0 ? "camera rays" : "scattered rays");
    const gpu::BufferId hits = hits_.of(graph, size_ * field_bytes), command = zeroed_head(graph);
    gpu::Pass& search = scene.tracing(graph, shaders::find_path_hits);
    search.read(now).write(stream, hits, command, faults).constants(size_).variant_at(2, vertex == 0);
    scene.trees.cover_stream(search, stream, size_);
    if (scene.world.has(BLENDED))
      scene.tracing(graph, shaders::pass_blends)
          .read(now, command)
          .write(hits, faults)
          .constants(size_, vertex)
          .indirect(command);

    const bool has_billboards = scene.world.billboards.count > 0;
    const gpu::BufferId events = graph.buffer(has_billboards ? size_ * sizeof(BillboardEvent) : 0);
    if (has_billboards) {
      graph.section("billboards");
      scene.shading(graph, shaders::meet_billboards)
          .read(now, hits, command)
          .write(events, faults)
          .constants(size_, vertex)
          .indirect(command);
    }

    graph.section("shading");
    const std::uint32_t shadow_size = size_ * shadow_rays(scene);
    const gpu::BufferId shadows = shadows_.of(graph, shadow_size * shadow_fields(scene) * field_bytes);
    const gpu::BufferId next_stream = zeroed_head(graph), shadow_stream = zeroed_head(graph);
    const gpu::BufferId records = records_.of(graph, record_bytes());
    scene.shading(graph, shaders::shade_paths)
        .variant_at(decals_variant, scene.world.decals.any)
        .read(now, hits, command, events, guide.nodes, guide.cells, guide.words)
        .write(next_stream, next, shadow_stream, shadows, light, records, faults)
        .constants(guide_setup(work), size_, shadow_size, vertex, last)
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

  // Of the wave.
  std::uint32_t size_ = 0, sums_per_path_ = 0;
  std::uint32_t record_sums_ = 0;  ///< As in GuideSetup.

  std::array<Room, 2> paths_;
  Room hits_, shadows_, sums_, records_;
};

}  // namespace

std::unique_ptr<Integrator> make_path_integrator() {
  return std::make_unique<PathIntegrator>();
}

}  // namespace rushlight::gpu_trace
