#pragma once

#include "bvh/traverse.hpp"

namespace rushlight::trace {

// The tracers' rays and hits are those of the hierarchy.
using namespace bvh;

}  // namespace rushlight::trace
