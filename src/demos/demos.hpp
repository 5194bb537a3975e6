#pragma once

#include "rushlight/demos.hpp"

namespace rushlight::demos {

/// From the street to the top of the flight in demo:city.
inline constexpr int city_flight_seconds = 20;

Demo cornell();
Demo flashlight();
Demo glass();
Demo night_city();
Demo room();
Demo street();
Demo warehouse();

/// For benchmarks and tests: a furnished room, lit only by a glowing cube of 5 cm, with `indirect=off`.
Demo emitter_room();

}  // namespace rushlight::demos
