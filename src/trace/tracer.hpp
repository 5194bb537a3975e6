#pragma once

#include "trace/options.hpp"

namespace rushlight::trace {

/// On the CPU. `kind` is whitted or path.
std::unique_ptr<Backend> make_tracer(RendererKind kind);

/// What they have besides `standard_buffers`.
inline constexpr BufferKind tracer_buffers[] = {
    {"bvh", Look::color, "The boxes of the hierarchy, from red at the root to violet."},
    {"bvh-cost", Look::heat, "How many nodes and leaves each camera ray enters."},
};
inline constexpr BufferKind error_buffer{"error", Look::heat,
                                         "The standard error of each pixel's luminance, in cd/m²."};

}  // namespace rushlight::trace
