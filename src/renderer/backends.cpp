#include "renderer/backends.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/spelling.hpp"
#include "realtime/realtime.hpp"
#include "renderer/tracers.hpp"
#include "trace/tracer.hpp"

namespace rushlight {

std::unique_ptr<Backend> make_backend(RendererKind kind) {
  return kind == RendererKind::realtime ? realtime::make_backend() : make_either_tracer(kind);
}

std::vector<BufferKind> buffers_of(RendererKind kind) {
  std::vector<BufferKind> buffers(std::begin(standard_buffers), std::end(standard_buffers));
  if (kind != RendererKind::realtime) std::ranges::copy(trace::tracer_buffers, std::back_inserter(buffers));
  if (kind == RendererKind::path) buffers.push_back(trace::error_buffer);
  if (kind == RendererKind::realtime) std::ranges::copy(realtime::own_buffers(), std::back_inserter(buffers));
  return buffers;
}

BufferKind find_buffer(RendererKind kind, std::string_view name) {
  std::vector<std::string_view> names;
  for (const BufferKind& buffer : buffers_of(kind)) {
    if (name == buffer.name) return buffer;
    names.emplace_back(buffer.name);
  }
  fail(ErrorCode::invalid_argument, "this renderer has no buffer \"{}\"; {}", name, suggest(name, names));
}

std::vector<BufferInfo> list_buffers(RendererKind kind) {
  std::vector<BufferInfo> list;
  for (const BufferKind& buffer : buffers_of(kind)) list.push_back({buffer.name, buffer.help});
  return list;
}

std::vector<DeviceInfo> list_devices() {
  return realtime::list_devices();
}

}  // namespace rushlight
