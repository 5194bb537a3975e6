#pragma once

#include "rushlight/demos.hpp"

namespace rushlight::demos {

Demo cornell();
Demo glass();
Demo warehouse();

}  // namespace rushlight::demos
