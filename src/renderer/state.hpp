#pragma once

#include "renderer/motion.hpp"
#include "rushlight/views.hpp"
#include "view/framing.hpp"
#include "view/recent.hpp"

namespace rushlight {

/// Throws Error for a value that is out of range, or that this kind of renderer does not have.
void check_shot(RendererKind kind, const Shot& shot);

/// Makes the choices that turn shots into jobs, and keeps them from frame to frame.
struct [[gnu::visibility("hidden")]] Renderer::State {
  struct OfView {
    AutomaticCamera framing;
    std::optional<StudioChoice> studio;
    GroundPlacer ground;
    LastMoment last_moment;
  };
  struct OfScene {
    EnvironmentSource environments;
    PerView<OfView> views;
    SceneMotion motion;
  };
  class Views;

  /// Also reads its settings.
  OfScene& open(const SceneData& scene);
  Job make_job(const SceneData& scene, ShotMotion& motion, const Camera& camera, const SettingValues& values,
               Environment environment, OfView& view, std::optional<float> elapsed_seconds);
  std::shared_ptr<FrameResult> render(const Scene& scene, const Shot& shot, std::optional<float> elapsed_seconds);

  RendererKind kind;
  std::unique_ptr<Backend> backend;
  PerScene<OfScene> scenes;
  std::shared_ptr<const SkyOnFloor> sky_on_floor;
  Settings parsed_settings;
  SettingValues settings = values_of(parsed_settings);
};

}  // namespace rushlight
