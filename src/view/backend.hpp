#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "core/settings.hpp"
#include "rushlight/renderer.hpp"
#include "scene/origins.hpp"
#include "view/environment.hpp"
#include "view/ground.hpp"
#include "view/projection.hpp"

// What stands between the public Renderer and each kind of renderer.
namespace rushlight {

class Shutter;

/// A shot with every choice made, so that all renderers mean the same by it.
struct Job {
  const SceneData& scene;
  const Shot& shot;  ///< Its buffers are all ones that the backend lists.
  const SettingValues& settings;
  Projection projection;
  Environment environment;
  /// What to multiply cd/m² by, before `exposure.compensation`. None asks for it to be metered.
  std::optional<float> exposure;
  /// Since the last frame of the sequence. None for a still.
  std::optional<float> elapsed_seconds;
  std::optional<Ground> ground;
  /// What poses the scene and the camera at the moments of a blurred picture. Null if they all look alike.
  Shutter* shutter = nullptr;
  /// In its place for a real-time sequence: for how much of the time since the last frame the shutter is open.
  float shutter_share = 0;

  bool wants(std::string_view buffer) const {
    for (const std::string& wanted : shot.buffers) {
      if (wanted == buffer) return true;
    }
    return false;
  }
};

/// How Frame::picture() makes a buffer fit to look at.
enum class Look {
  picture,    ///< As it is.
  light,      ///< cd/m², exposed automatically.
  color,      ///< Linear, 0 to 1, in one or three channels.
  distance,   ///< Near is bright; 0 is black.
  direction,  ///< Each component from -1 to 1.
  label,      ///< A colour for each number; 0 is black.
  heat,       ///< A count, from 0 to the largest in the image.
  position,   ///< Each component from its least in the image to its most; 0 is black.
  flow,       ///< The hue is the direction, and the longest in the image has full colour.
};

struct BufferKind {
  const char* name;
  Look look;
  const char* help;
};

/// Every renderer has these; Shot::buffers gives their formats.
inline constexpr BufferKind standard_buffers[] = {
    {"picture", Look::picture, "The finished sRGB picture."},
    {"light", Look::light, "Linear light in cd/m², before exposure, bloom and tone mapping."},
    {"depth", Look::distance, "Metres along the view axis; 0 for background."},
    {"normal", Look::direction, "The shading normal in world space; 0 for background."},
    {"id", Look::label, "The object's number; 0 for background."},
    {"albedo", Look::color, "The base colour."},
    {"position", Look::position, "The point in world space; 0 for background."},
    {"distance", Look::distance, "Metres along the pixel's ray; 0 for background."},
    {"flow", Look::flow, "Pixels that the point moves by the next moment, in x and y."},
    {"occlusion", Look::label, "At the next moment the point is: 0 visible, 1 hidden, 2 out of view, 3 gone."},
};

/// The files that a frame was made from.
struct Inputs {
  /// Throws Error if writing there would replace one.
  void check_output(const std::filesystem::path& path) const;

  std::shared_ptr<const InputFiles> of_scene;
  std::string environment_map;
};

/// What a Frame holds. A backend that finishes later overrides wait().
class FrameResult {
 public:
  virtual ~FrameResult() = default;
  /// Fills `images` and `stats`, if that is still to do.
  virtual void wait() {}

  std::map<std::string, Image, std::less<>> images;
  FrameStats stats;
  Inputs inputs;
};

/// Adds to `gpu_ms`, and with `by_pass` to the pass of that name too.
inline void add_gpu_time(FrameStats& stats, std::string_view name, double ms, bool by_pass) {
  stats.gpu_ms += ms;
  if (!by_pass) return;
  auto pass = std::ranges::find(stats.passes, name, &PassTime::name);
  if (pass == stats.passes.end()) pass = stats.passes.insert(pass, {std::string(name)});
  pass->ms += ms;
}

struct Batch;
class BatchResult;

class Backend {
 public:
  virtual ~Backend() = default;
  virtual std::shared_ptr<FrameResult> render(const Job& job) = 0;
  /// Only the real-time renderer has it.
  virtual std::shared_ptr<BatchResult> render_batch(const Batch& /*batch*/) { return nullptr; }
};

}  // namespace rushlight
