#pragma once

#include "core/math.hpp"
#include "core/settings.hpp"

namespace rushlight {

struct SceneData;

/// The scene's right, up and front, as the `up` setting has them.
dmat3 upright_axes(const SceneData& scene, const SettingValues& settings);

}  // namespace rushlight
