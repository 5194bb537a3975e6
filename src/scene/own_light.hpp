#pragma once

#include "scene/scene_data.hpp"

// Whether a scene lights itself, or is a model to be shown in the studio.
namespace rushlight {

/// The middle of what points all over the model get, as it stands at rest.
OwnLight measure_own_light(const SceneData& scene, const Model& model, std::optional<std::size_t> variant = {});

/// Whether the user has added or changed a light or an emitter, or a model brings one along with a camera.
bool lights_itself(const SceneData& scene);

/// The most that any copy of a model gets from the lights and emitters that it came with, in cd/m² on white.
float luminance_from_models(const SceneData& scene, float light_scale, float emission_scale);

}  // namespace rushlight
