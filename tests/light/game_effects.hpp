#pragma once

#include "support/stage.hpp"

namespace rushlight {

/// For the renderers that draw decals and billboards, with shadows.
class GameEffects : public EveryRenderer {};

/// For renderers with shadows.
class MaskedShadows : public EveryRenderer {};

}  // namespace rushlight
