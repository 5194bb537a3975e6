#pragma once

#include "support/stage.hpp"

namespace rushlight {

/// As EveryRenderer, for what does not depend on the rasteriser.
class ProductShot : public EveryRenderer {};

}  // namespace rushlight
