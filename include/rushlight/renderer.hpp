#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rushlight/camera.hpp"
#include "rushlight/image.hpp"
#include "rushlight/scene.hpp"

namespace rushlight {

enum class RendererKind { realtime, whitted, path };

/// For making a path-traced picture in parts. A film is a file of each pixel's sums over a range of samples.
struct FilmOptions {
  /// The picture is of Shot::samples samples from this one on.
  int first_sample = 0;
  /// Films of this same picture whose samples are not taken again. Together they must follow on from `first_sample`.
  std::vector<std::filesystem::path> start_from;
  /// Where to save the film every `checkpoint.seconds`, and if it stops short of its samples. A file there that is not
  /// in `start_from` is renamed to NAME.old. If it cannot be written, the render goes on with a warning.
  std::filesystem::path checkpoint;
  /// Where to save it at the end. A film that was stopped does not take the place of an earlier one: it is left to
  /// the checkpoint, or with none the earlier film is renamed to NAME.old.
  std::filesystem::path keep;
  /// Asked often, from several threads at once. Once it says true, the frame is made of what there is.
  std::function<bool()> stop;
};

/// What to render.
struct Shot {
  Size size{1280, 720};
  /// With none, the scene's first camera; if it has none, one that frames it.
  std::optional<Camera> camera;
  /// The buffers to keep for Frame::image(), from list_buffers(). Every renderer has these:
  ///   picture  4 uint8    finished sRGB, straight alpha
  ///   light    4 float32  cd/m² before exposure, premultiplied alpha
  ///   depth    1 float32  metres along the view axis; 0 for background
  ///   normal   3 float32  world space
  ///   id       1 uint32   Object::id; 0 for background
  ///   albedo   3 float32  linear base colour
  /// They also have `position`, `distance`, `flow` and `occlusion`: see docs/labels.md.
  std::vector<std::string> buffers{"picture"};
  /// The light whose shadow maps the `shadow.map` buffer shows; by default the first.
  LightId inspected_light;
  /// Fills FrameStats::passes. Timed passes cannot overlap, so the frame takes a little longer.
  bool time_passes = false;

  // For the ray tracers. A still that asks the path tracer for more samples of its last one goes on from there.
  std::optional<int> samples;  ///< Per pixel.
  std::optional<int> bounces;  ///< 0 is direct light only.
  std::uint32_t seed = 0;
  int threads = 0;  ///< 0 is every core. The picture does not depend on it.
  bool denoise = false;
  /// Told the share of the work that is done, one call at a time, from any thread.
  std::function<void(double share)> progress;
  FilmOptions film;

  /// Which sequence the frame belongs to: any number. Each view of a scene has its own motion, history and exposure,
  /// and all share the scene's copy on the GPU.
  std::uint32_t view = 0;

  // The next moment: where `flow` leads, and what things move towards while the camera's shutter is open.
  /// The scene then: this one or a snapshot of it. With none, the scene with its clock on by `next_seconds`.
  const Scene* next_scene = nullptr;
  /// From this moment to that. By default, the difference between the clocks of the two scenes.
  std::optional<double> next_seconds;
  /// The camera then. With none, the same camera, which follows its parent.
  std::optional<Camera> next_camera;
  /// For a camera on a curve: where it is so many seconds from now, while its shutter is open. With none, it moves and
  /// turns evenly towards the next camera.
  std::function<Camera(double seconds)> camera_path;
};

/// The values of the `occlusion` buffer: what has become of a pixel's point at the next moment.
enum class Occlusion : std::uint32_t { visible, hidden, out_of_view, gone };

/// A camera that shows all of the scene, as it stands now, in a picture of this size.
RUSHLIGHT_API Camera framing_camera(const Scene& scene, Size size, float vertical_fov = radians(35));

struct PassTime {
  std::string name;
  double ms = 0;
};

struct FrameStats {
  std::string device;
  double cpu_ms = 0;    ///< In the render call, not counting waits for the GPU.
  double exposure = 0;  ///< The picture's, as the `exposure` setting would give it: an EV100, before compensation.

  // In the path tracer only.
  int samples = 0;   ///< The fewest in any pixel.
  double noise = 0;  ///< As `limit.noise` measures it.

  // On Vulkan only.
  double gpu_ms = 0;
  std::vector<PassTime> passes;  ///< Empty without Shot::time_passes.
  std::uint64_t gpu_bytes = 0;

  // In real time only.
  int shadow_faces_static = 0;   ///< Faces of point and spot lights whose static casters were drawn.
  int shadow_faces_dynamic = 0;  ///< Faces whose dynamic casters were drawn.
  double resolution_scale = 1;   ///< That the picture was drawn at. Of several views, the least.
};

struct BufferInfo {
  std::string name;
  std::string help;
};

/// The buffers that a kind of renderer can keep.
RUSHLIGHT_API std::vector<BufferInfo> list_buffers(RendererKind kind);

struct DeviceInfo {
  std::string name;
  std::string uuid;
  bool software = false;
  std::string missing;  ///< What it lacks to run the real-time renderer; empty if nothing.
};

/// The Vulkan devices, in the order that the `device` setting counts them. Empty if there is no driver.
RUSHLIGHT_API std::vector<DeviceInfo> list_devices();

struct ViewsOptions {
  /// With it, the views are the next frames of their sequences. Without, they are stills.
  std::optional<float> elapsed_seconds;
  /// Leaves the buffers in the GPU's memory, for CUDA. In real time only.
  bool on_gpu = false;
};

class Backend;
class FrameResult;
class Frames;
struct Viewpoint;
namespace vulkan {
class Renderer;
}

/// One rendered frame. The GPU may still be at work on it: each call here waits until it is done, so read a frame
/// after starting the next to overlap the two. It can outlive its renderer. Use it on its renderer's thread.
class RUSHLIGHT_API Frame {
 public:
  /// A buffer that the shot asked for, with its real values.
  const Image& image(std::string_view buffer = "picture") const;
  /// The same buffer in colours made for looking at, as four uint8 channels.
  Image picture(std::string_view buffer = "picture") const;
  const FrameStats& stats() const;
  /// Writes a buffer: its real values to .exr or .pfm, by default `light`; its picture to .png or .jpg. Unlike
  /// write_image(), it refuses to replace a file that the scene was read from.
  void save(const std::filesystem::path& path, std::string_view buffer = {}) const;

 private:
  friend class Frames;
  friend class Renderer;
  Frame(RendererKind kind, std::shared_ptr<FrameResult> result);

  RendererKind kind_;
  std::shared_ptr<FrameResult> result_;
};

/// Draws scenes. It keeps what it has built for a scene, and updates only what changed. In real time it does so for
/// the last four scenes.
/// Use a renderer on one thread at a time.
class RUSHLIGHT_API Renderer {
 public:
  explicit Renderer(RendererKind kind = RendererKind::realtime);
  Renderer(Renderer&&) noexcept;
  Renderer& operator=(Renderer&&) noexcept;
  ~Renderer();

  /// The settled picture. It depends on nothing that was rendered before it.
  Frame render_still(const Scene& scene, const Shot& shot = {});

  /// The next frame of a sequence, `elapsed_seconds` after the last, as a game would show it.
  /// Start a sequence, and follow a camera cut, with render_still().
  Frame render_frame(const Scene& scene, const Shot& shot = {}, float elapsed_seconds = 1.0f / 60);

  /// Many cameras at once, in place of the shot's. Include rushlight/views.hpp for it.
  Frames render_views(const Scene& scene, const Shot& shot, std::span<const Viewpoint> views,
                      const ViewsOptions& options = {});

 private:
  friend class vulkan::Renderer;
  explicit Renderer(std::unique_ptr<Backend> realtime);

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rushlight
