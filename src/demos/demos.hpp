#pragma once

#include "rushlight/demos.hpp"

namespace rushlight::demos {

Demo cornell();
Demo flashlight();
Demo glass();
Demo street();
Demo warehouse();

/// For benchmarks and tests: a furnished room, lit only by a glowing cube of 5 cm, with `indirect=off`.
Demo emitter_room();

}  // namespace rushlight::demos
