#include "trace/tracers.hpp"

const char* const rushlight::tested_backend = "cpu";
