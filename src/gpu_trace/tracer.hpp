#pragma once

#include "core/error.hpp"
#include "gpu/capabilities.hpp"
#include "view/backend.hpp"

namespace rushlight::gpu_trace {

/// Whether the device could not do a job that the CPU might.
inline bool is_fault_of_device(const Error& error) {
  return error.code() == ErrorCode::device || error.code() == ErrorCode::out_of_memory ||
         error.code() == ErrorCode::limit;
}

/// `kind` is whitted or path. It leaves out the buffers that show the CPU's hierarchy.
std::unique_ptr<Backend> make_tracer(RendererKind kind, std::shared_ptr<gpu::Device> device);

}  // namespace rushlight::gpu_trace
