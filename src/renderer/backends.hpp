#pragma once

#include <vector>

#include "view/backend.hpp"

namespace rushlight {

std::unique_ptr<Backend> make_backend(RendererKind kind);
std::vector<BufferKind> buffers_of(RendererKind kind);
/// Throws Error, with the nearest name, if that kind of renderer has no such buffer.
BufferKind find_buffer(RendererKind kind, std::string_view name);

}  // namespace rushlight
