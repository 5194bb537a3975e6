#pragma once

#include "gpu/capabilities.hpp"
#include "view/backend.hpp"

namespace rushlight::gpu_trace {

/// `kind` is whitted or path. It leaves out the buffers that show the CPU's hierarchy.
std::unique_ptr<Backend> make_tracer(RendererKind kind, std::shared_ptr<gpu::Device> device);

}  // namespace rushlight::gpu_trace
