#pragma once

#include "rushlight/demos.hpp"

namespace rushlight::demos {

Demo cornell();
Demo glass();

}  // namespace rushlight::demos
