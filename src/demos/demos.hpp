#pragma once

#include "rushlight/demos.hpp"

namespace rushlight::demos {

Demo cornell();
Demo flashlight();
Demo glass();
Demo street();
Demo warehouse();

}  // namespace rushlight::demos
