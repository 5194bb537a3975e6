// By the browser's TextDecoder. The tables of iconv would be a fifth of the module.
#include "os/decoding.hpp"

#include <emscripten/val.h>

namespace rushlight {

using emscripten::val;

bool is_utf8(std::string_view text) {
  return decode_text(text, "UTF-8") == text;
}

// What is not valid becomes U+FFFD.
std::optional<std::string> decode_text(std::string_view text, const char* encoding) {
  std::string label = encoding;
  if (label == "UTF-16" && text.starts_with("\xFE\xFF")) label += "BE";
  val options = val::object();
  options.set("ignoreBOM", label == "UTF-8");
  const auto bytes = emscripten::typed_memory_view(text.size(), reinterpret_cast<const std::uint8_t*>(text.data()));
  return val::global("TextDecoder").new_(label, options).call<std::string>("decode", bytes);
}

}  // namespace rushlight
