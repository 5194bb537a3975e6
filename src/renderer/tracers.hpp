#pragma once

#include "view/backend.hpp"

namespace rushlight {

/// A path or Whitted tracer that runs each job on the CPU or on Vulkan, as its `tracer.backend` says.
std::unique_ptr<Backend> make_either_tracer(RendererKind kind);

}  // namespace rushlight
